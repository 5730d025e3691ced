#include "Emit/ArgumentOrder.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Interference.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Outside every other wrap of the same expression.
constexpr int kOutermost = -3;

struct Argument {
  TokenRange range;
  bool isRead; ///< It is an lvalue of which only the value is passed.
  bool operator==(const Argument &) const = default;
};

/// The arguments of a call whose order C++ leaves open.
SmallVector<const Expr *> unorderedArguments(const Stmt &node) {
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&node);
      construction && !construction->isListInitialization())
    return SmallVector<const Expr *>(construction->arguments());
  const auto *call = dyn_cast<CallExpr>(&node);
  if (const auto *operation = dyn_cast<CXXOperatorCallExpr>(&node)) {
    if (operation->getOperator() == OO_Call)
      return SmallVector<const Expr *>(llvm::drop_begin(call->arguments()));
    if (operation->isAssignmentOp() ||
        llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_AmpAmp, OO_PipePipe, OO_Comma,
                            OO_ArrowStar, OO_Subscript},
                           operation->getOperator()))
      return {};
  }
  return call ? SmallVector<const Expr *>(call->arguments()) : SmallVector<const Expr *>();
}

bool isConstant(const Expr &argument, const ASTContext &context) {
  return isa<CXXDefaultArgExpr>(argument) || argument.isEvaluatable(context);
}

/// g++ reads a local variable only at the call, unless the program takes its address. One that an
/// argument changes directly is taken to be of the first kind, and any other to be of the second.
bool isReadAtCall(const Expr &argument, ArrayRef<const Expr *> all) {
  const auto *name = dyn_cast<DeclRefExpr>(argument.IgnoreParenImpCasts());
  const VarDecl *variable = name ? variableOf(*name) : nullptr;
  if (!variable || !variable->hasLocalStorage())
    return false;
  bool isChanged = false;
  for (const Expr *other : all)
    forEachEvaluated(other, [&](const Stmt &node) {
      if (const Expr *target = targetOf(node))
        isChanged = isChanged || variableOf(*target) == variable;
    });
  return isChanged;
}

/// Whether it means the same inside `decltype`, and when it is passed on through a reference.
bool canBePassedOn(const Expr &written, const SourceLog &log, TokenRange range) {
  const CXXRecordDecl *record = written.getType()->getAsCXXRecordDecl();
  const auto isMover = [](const CXXConstructorDecl *one) {
    return one->isCopyOrMoveConstructor() && !one->isDeleted() && one->getAccess() == AS_public;
  };
  if (record && written.isPRValue() && llvm::none_of(record->ctors(), isMover))
    return false;
  for (unsigned i = range.first; i <= range.last; ++i)
    if (log.tokens[i].kind == tok::l_brace) // A list, a lambda or a block.
      return false;
  return log.tokens[range.last + 1].kind != tok::ellipsis &&
         llvm::all_of(log.directivesIn(range),
                      [](const Directive &one) { return one.kind == Directive::Kind::Expansion; });
}

class Orderer {
public:
  explicit Orderer(const SourceLog &log) : log_(log) {}

  void survey(const Stmt &node, bool isInTemplate, const ASTContext &context) {
    SmallVector<const Expr *> all = unorderedArguments(node);
    const std::optional<TokenRange> whole =
        all.size() > 1 ? log_.rangeOf(node.getSourceRange()) : std::nullopt;
    if (!whole)
      return;
    const bool interfere = interference_.interfere(all);
    if (!interfere && !isInTemplate)
      return;
    std::vector<Argument> arguments;
    bool isPossible = true;
    for (const Expr *argument : all) {
      // The first stays in its place, which comes after the others.
      if (isConstant(*argument, context) || (!arguments.empty() && isReadAtCall(*argument, all)))
        continue;
      const Expr *written = argument->IgnoreUnlessSpelledInSource();
      const std::optional<TokenRange> range = log_.rangeOf(argument->getSourceRange());
      isPossible = isPossible && range && canBePassedOn(*written, log_, *range);
      if (range)
        arguments.push_back({*range, written->isGLValue() && argument->isPRValue() &&
                                         !written->getType()->isRecordType()});
    }
    const auto [entry, isNew] =
        calls_.try_emplace({whole->last - whole->first, whole->first}, Site{arguments});
    // One edit must suit every instantiation.
    entry->second.isPossible &= isPossible && entry->second.arguments == arguments;
    entry->second.matters |= interfere;
  }

  bool apply(Rewrite &edits) const {
    bool applied = false;
    for (const auto &[place, call] : calls_) {
      if (!call.matters || !call.isPossible || call.arguments.size() < 2)
        continue;
      std::string early;
      for (const Argument &argument : llvm::reverse(llvm::drop_begin(call.arguments))) {
        const std::string open = argument.isRead ? "(cu2cpp::valueOf(" : "(",
                          close = argument.isRead ? ")))" : "))";
        early += ", CU2CPP_EARLY(" + open + edits.printResolved(argument.range) + close;
        edits.wrap(argument.range, "CU2CPP_TAKEN(" + open, close, kOutermost);
      }
      const Argument &first = call.arguments.front();
      edits.wrap(first.range, "CU2CPP_AFTER((", ')' + early + ')', kOutermost);
      applied = true;
    }
    return applied;
  }

private:
  struct Site {
    std::vector<Argument> arguments;
    bool isPossible = true, matters = false;
  };

  const SourceLog &log_;
  InterferenceAnalysis interference_;
  /// By length and first token, so that a call comes before those that it is an argument of.
  std::map<std::pair<unsigned, unsigned>, Site> calls_;
};

} // namespace

bool orderArguments(View view, Rewrite &edits) {
  Orderer orderer(view.log);
  for (const auto &[start, function] : view.inventory.functions) {
    // The helpers cannot run in a constant expression. Every lambda counts as constexpr.
    if (spaceOf(*function.written) != FunctionSpace::Host ||
        (function.written->isConstexprSpecified() && !isLambdaCallOperator(function.written)))
      continue;
    for (const FunctionDecl *instance : function.instances)
      forEachEvaluated(*instance, [&](const Stmt &node) {
        orderer.survey(node, function.instances.size() > 1, instance->getASTContext());
      });
  }
  for (const Decl *decl : view.inventory.declarations)
    if (const auto *variable = dyn_cast<VarDecl>(decl);
        variable && variable->hasInit() && !variable->isTemplated() &&
        spaceOf(*variable) == VariableSpace::Host && !variable->hasConstantInitialization())
      forEachEvaluated(variable->getInit(), [&](const Stmt &node) {
        orderer.survey(node, false, variable->getASTContext());
      });
  return orderer.apply(edits);
}

} // namespace cu2cpp
