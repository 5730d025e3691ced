// Finds the statements that hold a kernel's barriers. Homes.cpp then places the variables.
#include "Emit/Cuts.h"

#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Emit/Homes.h"

#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = CutStatement::Kind;

/// A thread that waits in any of these ways needs others to run before its loop has ended.
void refuseWaits(const FunctionDecl &kernel, EffectAnalysis &effects) {
  static constexpr std::pair<Effects, const char *> kWaits[] = {
      {effect::kWarp, "it uses warp operations"},
      {effect::kUnknown, "it calls a function whose body is not known"},
      {effect::kSpins, "a thread may wait for another"},
      {effect::kFence, "it has a fence, which the lanes of a warp come to together"},
      {effect::kVolatile, "it uses volatile memory, as threads that work in step do"}};
  for (const auto &[wait, reason] : kWaits)
    if (effects.of(kernel) & wait)
      throw CannotCut{reason, effects.find(kernel, wait)};
}

/// Each of these counts on the thread's code being one function.
void refuseFrameTricks(const FunctionDecl &kernel) {
  forEachEvaluated(kernel, [](const Stmt &node) {
    const auto *call = dyn_cast<CallExpr>(&node);
    const auto *exit = dyn_cast<ReturnStmt>(&node);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (isa<LabelStmt>(node))
      throw CannotCut{"it has a label", node.getBeginLoc()};
    if (callee && callee->getBuiltinID() && callee->getName().contains("alloca"))
      throw CannotCut{"it calls alloca", node.getBeginLoc()};
    if (exit && exit->getRetValue())
      throw CannotCut{"it returns the result of a call", node.getBeginLoc()};
  });
}

/// Which jumps would leave a loop that the whole block runs.
struct Jumps {
  bool breaks = false, continues = false;
};

class Structure {
public:
  Structure(KernelLocals &locals, const SourceLog &log) : locals_(locals), log_(log) {}

  CutScope scope(const Stmt &body, unsigned first, Jumps jumps) {
    CutScope result;
    result.tokens = {first, endOf(body, first)};
    const auto *block = dyn_cast<CompoundStmt>(&withoutAttributes(body));
    if (!block) {
      result.statements.push_back(statement(body, first, jumps));
      return result;
    }
    result.brace = indexOf(block->getLBracLoc());
    first = *result.brace + 1;
    for (const Stmt *one : block->body())
      first = result.statements.emplace_back(statement(*one, first, jumps)).tokens.last + 1;
    return result;
  }

  /// Makes sure that the barriers that were found are all that this instantiation has.
  void refuseOtherBarriers(const FunctionDecl &kernel, EffectAnalysis &effects) const {
    for (const Call &call : callsIn(kernel))
      if (const auto token = log_.indexOf(call.location);
          call.kind == Call::Kind::Direct && (effects.of(*call.callee) & effect::kBarrier) &&
          llvm::none_of(barriers_, [&](TokenRange one) {
            return token && one.first <= *token && *token <= one.last;
          }))
        throw CannotCut{"it calls '" + call.callee->getNameAsString() +
                            "', which does more than wait at a barrier",
                        call.location};
    forEachEvaluated(kernel, [](const Stmt &node) {
      if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node);
          assembly && (effectsOfAssembly(*assembly) & effect::kBarrier))
        throw CannotCut{"it has a barrier in assembly", node.getBeginLoc()};
    });
  }

private:
  static const Stmt &withoutAttributes(const Stmt &node) {
    const auto *marked = dyn_cast<AttributedStmt>(&node);
    return marked ? withoutAttributes(*marked->getSubStmt()) : node;
  }

  unsigned indexOf(SourceLocation location) const {
    if (const std::optional<unsigned> token = log_.indexOf(location))
      return *token;
    throw CannotCut{"a part of it stands in a system header", location};
  }

  /// The statements directly inside an `if` or a loop, each with its first token.
  SmallVector<std::pair<const Stmt *, unsigned>> armsOf(const Stmt &node) const {
    const auto after = [&](const Stmt *arm, SourceLocation head) {
      return std::pair(arm, indexOf(head) + 1);
    };
    if (const auto *branch = dyn_cast<IfStmt>(&node)) {
      if (!branch->getElse())
        return {after(branch->getThen(), branch->getRParenLoc())};
      return {after(branch->getThen(), branch->getRParenLoc()),
              after(branch->getElse(), branch->getElseLoc())};
    }
    if (const auto *loop = dyn_cast<ForStmt>(&node))
      return {after(loop->getBody(), loop->getRParenLoc())};
    if (const auto *loop = dyn_cast<CXXForRangeStmt>(&node))
      return {after(loop->getBody(), loop->getRParenLoc())};
    if (const auto *loop = dyn_cast<WhileStmt>(&node))
      return {after(loop->getBody(), loop->getRParenLoc())};
    if (const auto *loop = dyn_cast<DoStmt>(&node))
      return {after(loop->getBody(), loop->getDoLoc())};
    if (const auto *choice = dyn_cast<SwitchStmt>(&node))
      return {after(choice->getBody(), choice->getRParenLoc())};
    if (const auto *label = dyn_cast<SwitchCase>(&node))
      return {after(label->getSubStmt(), label->getColonLoc())};
    return {};
  }

  /// The last token, which Clang's ranges leave out where it is a semicolon.
  unsigned endOf(const Stmt &marked, unsigned first) const {
    const Stmt &node = withoutAttributes(marked);
    if (isa<CompoundStmt, CXXTryStmt>(node))
      return indexOf(node.getEndLoc());
    const auto arms = armsOf(node);
    if (arms.empty())
      return log_.next(first, tok::semi);
    const unsigned end = endOf(*arms.back().first, arms.back().second);
    return isa<DoStmt>(node) ? log_.next(end + 1, tok::semi) : end;
  }

  /// Whether it holds a barrier, or a jump on which the threads must agree.
  bool concernsBlock(const Stmt *node, Jumps jumps) {
    if (!node || isa<LambdaExpr>(node))
      return false;
    if (isa<BreakStmt, ContinueStmt>(node))
      return isa<BreakStmt>(node) ? jumps.breaks : jumps.continues;
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(node))
      jumps = {};
    jumps.breaks = jumps.breaks && !isa<SwitchStmt>(node);
    return locals_.isBarrier(*node) || llvm::any_of(node->children(), [&](const Stmt *child) {
             return concernsBlock(child, jumps);
           });
  }

  CutStatement statement(const Stmt &marked, unsigned first, Jumps jumps) {
    const Stmt &node = withoutAttributes(marked);
    CutStatement result;
    result.node = &node;
    result.tokens = {first, endOf(node, first)};
    if (locals_.isBarrier(node)) {
      result.kind = Kind::Barrier;
      barriers_.push_back(result.tokens);
    } else if (isa<ReturnStmt, BreakStmt, ContinueStmt>(node)) {
      result.kind = Kind::Once;
    } else if (concernsBlock(&node, jumps)) {
      control(result, jumps);
    } else if (const auto *declared = dyn_cast<DeclStmt>(&node)) {
      declaration(result, *declared);
    }
    return result;
  }

  void control(CutStatement &result, Jumps jumps) {
    const Stmt &node = *result.node;
    result.kind = Kind::Control;
    if (isa<CompoundStmt>(node)) {
      result.scopes.push_back(scope(node, result.tokens.first, jumps));
      return;
    }
    if (!isa<IfStmt, ForStmt, WhileStmt, DoStmt>(node))
      throw CannotCut{isa<SwitchStmt>(node)        ? "a switch decides which barriers it reaches"
                      : isa<CXXForRangeStmt>(node) ? "a range-based for holds a barrier"
                                                   : "an expression holds a barrier or a jump",
                      node.getBeginLoc()};
    // Such a variable moves out of the head to be registered, and a cut prints the head alone.
    for (const Stmt *part : node.children())
      if (const auto *declared = dyn_cast_or_null<DeclStmt>(part))
        if (const auto *variable = dyn_cast<VarDecl>(*std::prev(declared->decl_end()));
            variable && variable->isStaticLocal())
          throw CannotCut{"a statement around a barrier declares a static variable",
                          variable->getLocation()};
    for (const auto &[arm, start] : armsOf(node))
      result.scopes.push_back(scope(*arm, start, isa<IfStmt>(node) ? jumps : Jumps{true, true}));
  }

  void declaration(CutStatement &result, const DeclStmt &declared) const {
    // Its variable has no name, and so would seem to belong to no thread.
    for (const Decl *decl : declared.decls())
      if (isa<VarDecl>(decl) && decl->isImplicit())
        throw CannotCut{"it has an anonymous union", declared.getBeginLoc()};
    const auto isThreads = [&](const Decl *decl) {
      const Local *local = isa<VarDecl>(decl) ? locals_.at(indexOf(decl->getLocation())) : nullptr;
      return local && !local->isStatic();
    };
    if (llvm::none_of(declared.decls(), isThreads)) {
      result.kind = Kind::Ahead;
      // The others bring in names that could change what the statements before them mean.
      result.startsLoop = !llvm::all_of(declared.decls(), [](const Decl *decl) {
        return isa<VarDecl, TypedefNameDecl, StaticAssertDecl>(decl);
      });
      return;
    }
    if (!llvm::all_of(declared.decls(), isThreads))
      throw CannotCut{"a statement declares both a type and a variable", declared.getBeginLoc()};
    result.kind = Kind::Declaration;
    result.declarators = splitDeclaration(declared, result.tokens, log_);
  }

  KernelLocals &locals_;
  const SourceLog &log_;
  std::vector<TokenRange> barriers_;
};

} // namespace

Cut cutAtBarriers(const FunctionText &kernel, KernelLocals &locals, const SourceLog &log,
                  EffectAnalysis &effects) {
  for (const FunctionDecl *instance : kernel.instances) {
    refuseWaits(*instance, effects);
    refuseFrameTricks(*instance);
  }
  Structure structure(locals, log);
  Cut cut;
  cut.body = structure.scope(*kernel.written->getBody(), kernel.body.first, {});
  for (const FunctionDecl *instance : kernel.instances)
    structure.refuseOtherBarriers(*instance, effects);
  // A `return` at the very end does nothing.
  if (auto &statements = cut.body.statements;
      !statements.empty() && isa<ReturnStmt>(statements.back().node))
    statements.pop_back();
  findHomes(cut, kernel, locals, log);
  return cut;
}

} // namespace cu2cpp
