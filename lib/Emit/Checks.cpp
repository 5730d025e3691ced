#include "Emit/Checks.h"

#include "Analysis/Calls.h"
#include "Analysis/Influence.h"
#include "Analysis/Spaces.h"
#include "Emit/Convergence.h"
#include "Emit/Translator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// How the wraps here nest with DeviceCode.cpp's, whose outermost is 0.
enum Depth : int { kIndexDepth = -3, kPollDepth = 2, kBranchDepth = 1, kUsedDepth = 10 };

/// Elements added to a local array that is reached through pointers, to catch overruns.
constexpr unsigned kSpareElements = 8;
constexpr int64_t kLargestPaddedElement = 256;

bool isShuffle(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && !callee->getReturnType()->isVoidType() &&
         (callee->getName().starts_with("__shfl") ||
          (isa<CXXMethodDecl>(callee) && callee->getName().starts_with("shfl")));
}

bool isChoice(const Stmt &node) {
  const auto *operation = dyn_cast<BinaryOperator>(&node);
  return isa<IfStmt, SwitchStmt, ConditionalOperator>(node) ||
         (operation && operation->isLogicalOp());
}

bool isReadOnEveryPath(const VarDecl &variable, const Stmt *node) {
  if (!node || isChoice(*node))
    return false;
  if (const auto *reference = dyn_cast<DeclRefExpr>(node))
    return reference->getDecl() == &variable;
  return llvm::any_of(node->children(),
                      [&](const Stmt *child) { return isReadOnEveryPath(variable, child); });
}

/// Whether the node is a struct, such as a float4, that is loaded or stored whole.
bool isCopiedThroughPointer(const Stmt &node, const ParentMap &parents) {
  const auto *unary = dyn_cast<UnaryOperator>(&node);
  if ((!isa<ArraySubscriptExpr>(node) && !(unary && unary->getOpcode() == UO_Deref)) ||
      !cast<Expr>(node).getType()->isRecordType())
    return false;
  const Stmt *user = parents.getParentIgnoreParenCasts(&node);
  const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(user);
  return isa_and_nonnull<CXXConstructExpr>(user) || (call && call->getOperator() == OO_Equal);
}

/// The address that is passed to __ldg, __stcs or the like, if the node is such a call.
const Expr *hintedAddress(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  const bool isHinted =
      callee && callee->getIdentifier() && call->getNumArgs() > 0 &&
      (callee->getName().starts_with("__ld") || callee->getName().starts_with("__st"));
  return isHinted && call->getArg(0)->getType()->isPointerType() ? call->getArg(0) : nullptr;
}

/// The object whose virtual table the node goes through, if it is such a call. The result of
/// `operator->` has no text of its own.
const MemberExpr *virtualCallee(const Stmt &node) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(&node);
  const auto *member = call ? dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens()) : nullptr;
  const CXXMethodDecl *method = member ? call->getMethodDecl() : nullptr;
  return method && method->isVirtual() && !member->hasQualifier() && !member->isImplicitAccess() &&
                 !isa<CXXOperatorCallExpr>(member->getBase()->IgnoreImplicit()) &&
                 !method->getDevirtualizedMethod(member->getBase(), false)
             ? member
             : nullptr;
}

class CheckInserter {
public:
  CheckInserter(const FunctionText &function, DeviceContext &context)
      : function_(function), log_(context.log), edits_(context.edits), effects_(context.effects) {}

  void run() {
    bool hasJumps = false;
    for (const FunctionDecl *instance : function_.instances) {
      if (!instance->hasBody())
        continue;
      const ParentMap parents(instance->getBody());
      forEachStatement(*instance, [&](const Stmt &node) {
        hasJumps = hasJumps || isa<LabelStmt, SwitchStmt>(node);
        if (const auto *value = dyn_cast<Expr>(&node); !value || !value->isInstantiationDependent())
          survey(node, parents);
      });
      // A guard has a destructor, which constexpr does not allow.
      if (!instance->isDependentContext() && !instance->isConstexpr())
        for (const Stmt *loop : effects_.waitingLoops(*instance))
          markPolls(*loop, *instance->getBody());
    }
    // A guard has a destructor, which neither a jump past it nor constexpr allows.
    std::erase_if(arrays_, [&](const auto &entry) {
      const LocalArray &array = entry.second;
      return hasJumps || function_.written->isConstexpr() || !array.escapes || !array.canGrow ||
             array.declarations < function_.instances.size();
    });
    for (const auto &[location, array] : arrays_)
      pad(array);
    checkSubscripts();
  }

private:
  struct LocalArray {
    std::string name;
    TokenRange size{}, declaration{};
    size_t declarations = 0;
    bool escapes = false; ///< A pointer into it is made for more than one subscript.
    bool canGrow = true;  ///< Nothing sees its type.
  };
  struct Subscript {
    TokenRange base;
    SourceLocation variable; ///< Where the base is declared, if it is just a name.
  };

  void wrap(const Stmt &node, const std::string &before, const std::string &after, Depth depth) {
    if (const auto range = log_.rangeOf(node.getSourceRange()))
      edits_.wrap(*range, before, after, depth);
  }

  /// What to wrap, if the node may show the thread what another one has done.
  const Expr *observation(const Stmt &node) {
    if (isa<CastExpr>(node))
      return volatileAccess(node);
    const auto *call = dyn_cast<CallExpr>(&node);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    // A conversion has no text of its own, nor have the calls at the colon of a range-based loop.
    return callee && !isa<CXXConversionDecl>(callee) && call->getBeginLoc() != call->getEndLoc() &&
                   (effects_.of(*callee) & (effect::kAtomic | effect::kVolatile))
               ? call
               : nullptr;
  }

  /// Wraps the observations that may end the loop. Its other volatile accesses are to data.
  void markPolls(const Stmt &waiting, const Stmt &body) {
    const auto mark = [&](const Stmt &node, bool isPoll) {
      if (isPoll)
        wrap(*observation(node), "(cu2cpp::checking::Polling(), ", ")", kPollDepth);
    };
    if (!isLoop(waiting)) // It is a label, and any part of the body may lead back to it.
      return forEachEvaluated(&body, [&](const Stmt &node) { mark(node, observation(node)); });
    const Loop loop(waiting);
    for (const Stmt *node : loop.repeated) {
      if (!observation(*node))
        continue;
      const Influence influence(loop, [&](const Stmt &source) { return &source == node; });
      mark(*node, influence.decidesExit() || influence.decidesContinue());
    }
  }

  void survey(const Stmt &node, const ParentMap &parents) {
    if (const MemberExpr *callee = virtualCallee(node))
      wrap(*callee->getBase(),
           callee->isArrow() ? "cu2cpp::checking::dispatchThrough("
                             : "cu2cpp::checking::dispatchOn(",
           ")", kIndexDepth);
    if (isCopiedThroughPointer(node, parents))
      wrap(node, "cu2cpp::checking::whole(", ")", kUsedDepth);
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&node))
      noteSubscript(*subscript, parents);
    else if (const auto *declarations = dyn_cast<DeclStmt>(&node))
      noteArrays(*declarations, parents);
    else if (const auto *reference = dyn_cast<DeclRefExpr>(&node))
      noteReference(*reference, parents);
    else if (const Expr *address = hintedAddress(node))
      wrap(*address, "__builtin_addressof(cu2cpp::checking::whole(*(", ")))", kIndexDepth);
    else if (isShuffle(node) && isAlwaysUsed(node, parents))
      wrap(node, "cu2cpp::checking::used(", ")", kUsedDepth);
    else if (const Expr *condition = plainCondition(node);
             condition && !isa<IntegerLiteral, CXXBoolLiteralExpr>(condition->IgnoreImpCasts()))
      wrap(*condition, "cu2cpp::checking::branch(static_cast<bool>(", "))", kBranchDepth);
  }

  /// Whether only the element's address is taken, which may be that of the array's end.
  static bool isAddressOnly(const Stmt &element, const ParentMap &parents) {
    const auto *parent = dyn_cast_or_null<UnaryOperator>(parents.getParentIgnoreParens(&element));
    return parent && parent->getOpcode() == UO_AddrOf;
  }

  void noteSubscript(const ArraySubscriptExpr &subscript, const ParentMap &parents) {
    const Expr *base = subscript.getBase()->IgnoreParenImpCasts();
    const auto baseRange = log_.rangeOf(base->getSourceRange());
    const auto index = log_.rangeOf(subscript.getIdx()->getSourceRange());
    // The compiler's own subscripts, as in the copy of a captured array, have no text.
    if (!base->getType()->isConstantArrayType() || isAddressOnly(subscript, parents) ||
        !baseRange || !index || baseRange->last >= index->first)
      return;
    const auto *name = dyn_cast<DeclRefExpr>(base);
    subscripts_[*index] = {*baseRange, name ? name->getDecl()->getLocation() : SourceLocation()};
  }

  void noteArrays(const DeclStmt &declarations, const ParentMap &parents) {
    const auto whole = log_.rangeOf(declarations.getSourceRange());
    if (!whole || !isa_and_nonnull<CompoundStmt>(parents.getParent(&declarations)))
      return;
    for (const Decl *decl : declarations.decls()) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (!variable || !variable->hasLocalStorage() || variable->isConstexpr() ||
          spaceOf(*variable) == VariableSpace::Shared || variable->getType()->isDependentType() ||
          !variable->getTypeSourceInfo())
        continue;
      const auto written =
          variable->getTypeSourceInfo()->getTypeLoc().getAs<ConstantArrayTypeLoc>();
      if (!written || !written.getSizeExpr())
        continue;
      const ASTContext &ast = variable->getASTContext();
      const QualType element = written.getElementLoc().getType();
      const auto size = log_.rangeOf({written.getLBracketLoc(), written.getRBracketLoc()});
      if (!size || !element.isTrivialType(ast) ||
          ast.getTypeSizeInChars(element).getQuantity() > kLargestPaddedElement)
        continue;
      LocalArray &array = arrays_[variable->getLocation()];
      array.name = variable->getName();
      array.size = {size->first + 1, size->last - 1};
      array.declaration = *whole;
      ++array.declarations;
    }
  }

  void noteReference(const DeclRefExpr &reference, const ParentMap &parents) {
    const auto found = arrays_.find(reference.getDecl()->getLocation());
    if (found == arrays_.end())
      return;
    const auto *decay =
        dyn_cast_or_null<ImplicitCastExpr>(parents.getParentIgnoreParens(&reference));
    if (!decay || decay->getCastKind() != CK_ArrayToPointerDecay) {
      found->second.canGrow = false;
      return;
    }
    const Stmt *user = parents.getParentIgnoreParens(decay);
    if (!isa_and_nonnull<ArraySubscriptExpr>(user) || isAddressOnly(*user, parents))
      found->second.escapes = true;
  }

  /// A result that is returned, or kept in a variable that is read only under a condition, may be
  /// dropped by the lanes that had no source.
  static bool isAlwaysUsed(const Stmt &shuffle, const ParentMap &parents) {
    const Stmt *user = parents.getParentIgnoreParenCasts(&shuffle);
    const VarDecl *variable = nullptr;
    if (const auto *declaration = dyn_cast_or_null<DeclStmt>(user)) {
      variable = dyn_cast<VarDecl>(*declaration->decl_begin());
    } else if (const auto *assignment = dyn_cast_or_null<BinaryOperator>(user);
               assignment && assignment->getOpcode() == BO_Assign) {
      if (!(variable = variableOf(*assignment->getLHS())) || !variable->hasLocalStorage() ||
          spaceOf(*variable) == VariableSpace::Shared)
        return true;
    } else {
      return isa_and_nonnull<BinaryOperator, CallExpr>(user) && !isChoice(*user);
    }
    const auto *scope = dyn_cast_or_null<CompoundStmt>(parents.getParent(user));
    return variable && scope &&
           std::any_of(std::next(llvm::find(scope->body(), user)), scope->body_end(),
                       [&](const Stmt *later) { return isReadOnEveryPath(*variable, later); });
  }

  void pad(const LocalArray &array) {
    const std::string spare = std::to_string(kSpareElements);
    const std::string spareBytes = spare + " * sizeof *" + array.name;
    edits_.wrap(array.size, "(", ") + " + spare, kIndexDepth);
    edits_.wrap({array.size.last + 1, array.declaration.last}, "",
                " const cu2cpp::checking::LocalArray cu2cpp_guard_" + array.name + '(' +
                    array.name + ", sizeof " + array.name + " - " + spareBytes + ", " + spareBytes +
                    ", " + quoted(array.name) + ");");
  }

  void checkSubscripts() {
    // All texts first, so that none holds another's check.
    std::vector<std::pair<std::string, std::string>> texts;
    texts.reserve(subscripts_.size());
    for (const auto &[index, subscript] : subscripts_)
      texts.emplace_back(
          "cu2cpp::checking::index<cu2cpp::checking::extent<decltype(" +
              edits_.printInline(subscript.base) + "), " +
              std::to_string(arrays_.contains(subscript.variable) ? kSpareElements : 0) + ">>((",
          "), " + quoted(Rewrite(log_).printInline(subscript.base)) + ")");
    for (const auto &[entry, text] : llvm::zip(subscripts_, texts))
      edits_.wrap(entry.first, text.first, text.second, kIndexDepth);
  }

  const FunctionText &function_;
  const SourceLog &log_;
  Rewrite &edits_;
  EffectAnalysis &effects_;
  std::map<SourceLocation, LocalArray> arrays_;
  std::map<TokenRange, Subscript> subscripts_; ///< By the range of the index.
};

} // namespace

std::vector<std::string> checksNamed(const std::string &word) {
  std::vector<std::string> result;
  const auto add = [&](const char *name, const char *group) {
    if (word == "all" || word == group || word == name)
      result.emplace_back(name);
  };
#define CU2CPP_CHECK(id, name, group, fix) add(name, group);
#include "Rules/Checks.def"
#undef CU2CPP_CHECK
  return result;
}

void addChecks(const FunctionText &function, DeviceContext &context) {
  CheckInserter(function, context).run();
}

std::string checkingPrelude(const std::string &list) {
  std::vector<std::string> names;
  for (const StringRef word : llvm::split(list, ','))
    llvm::append_range(names, checksNamed(word.str()));
  return "#include <cu2cpp/checking.h>\n"
         "__attribute__((unused)) static const bool cu2cpp_checks = cu2cpp::checking::enable(" +
         quoted(llvm::join(names, ",")) + ");\n";
}

} // namespace cu2cpp
