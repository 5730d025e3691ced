#include "Analysis/Progress.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

StringRef calleeName(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() ? callee->getName() : "";
}

/// A call of one of the library's atomics, as a function or as a member.
struct Atomic {
  StringRef name; ///< Without its scope; empty if the node is no atomic.
  const Expr *address = nullptr;
  ArrayRef<const Expr *> operands;

  explicit Atomic(const Stmt &node) {
    const StringRef called = calleeName(node);
    if (called.empty())
      return;
    const auto &call = cast<CallExpr>(node);
    if (!findQualifier(*call.getDirectCallee(), "effect") || call.getNumArgs() == 0)
      return;
    operands = {call.getArgs(), call.getNumArgs()};
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call)) {
      name = called;
      address = member->getImplicitObjectArgument();
    } else if (called.starts_with("atomic") && operands.size() > 1) {
      name = called.split('_').first;
      address = operands.front();
      operands = operands.drop_front();
    }
  }
};

/// The expression whose bits `value` is, past casts, assignments and __float_as_int and its like.
const Expr *original(const Expr *value) {
  value = value->IgnoreParenCasts();
  if (const auto *binary = dyn_cast<BinaryOperator>(value);
      binary && binary->getOpcode() == BO_Assign)
    return original(binary->getRHS());
  const StringRef name = calleeName(*value);
  return name.starts_with("__") && name.contains("_as_") && cast<CallExpr>(value)->getNumArgs() == 1
             ? original(cast<CallExpr>(value)->getArg(0))
             : value;
}

const VarDecl *variableNamed(const Expr *value) {
  const auto *name = dyn_cast<DeclRefExpr>(value->IgnoreParenCasts());
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

/// What each node of the loop that may set `variable` gives it; null where that is not plain.
std::vector<const Expr *> valuesGiven(const Loop &loop, const VarDecl &variable) {
  std::vector<const Expr *> result;
  for (const Stmt *node : loop.repeated) {
    if (!targetsOf(*node).contains(&variable))
      continue;
    const auto *binary = dyn_cast<BinaryOperator>(node);
    if (!isa<DeclStmt>(node))
      result.push_back(binary && binary->getOpcode() == BO_Assign ? binary->getRHS() : nullptr);
    else if (variable.hasInit())
      result.push_back(variable.getInit());
  }
  return result;
}

/// An exit test as "the loop ends if `left op right`".
struct Comparison {
  const Expr *left;
  BinaryOperatorKind op;
  const Expr *right, *written;
};

/// Each comparison appears twice, once with either operand on the left.
std::vector<Comparison> exitComparisons(const Loop &loop) {
  std::vector<Comparison> result;
  for (const auto &[test, endsWhen] : loop.exitTests)
    if (const auto *binary = dyn_cast<BinaryOperator>(test);
        binary && (binary->isRelationalOp() || binary->isEqualityOp())) {
      const BinaryOperatorKind op =
          endsWhen ? binary->getOpcode() : BinaryOperator::negateComparisonOp(binary->getOpcode());
      result.push_back({binary->getLHS(), op, binary->getRHS(), binary});
      result.push_back(
          {binary->getRHS(), BinaryOperator::reverseComparisonOp(op), binary->getLHS(), binary});
    }
  return result;
}

/// Whether `stmt` is `++v`, `v += x`, `v = v / x` or the like.
bool steps(const Stmt &stmt, const VarDecl &variable) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&stmt))
    return unary->isIncrementDecrementOp() && variableNamed(unary->getSubExpr()) == &variable;
  const auto *update = dyn_cast<BinaryOperator>(&stmt);
  if (update && update->getOpcode() == BO_Assign && variableNamed(update->getLHS()) == &variable)
    update = dyn_cast<BinaryOperator>(update->getRHS()->IgnoreParenImpCasts());
  else if (!isa<CompoundAssignOperator>(stmt))
    return false;
  if (!update || variableNamed(update->getLHS()) != &variable)
    return false;
  const BinaryOperatorKind op =
      update->isCompoundAssignmentOp()
          ? BinaryOperator::getOpForCompoundAssignment(update->getOpcode())
          : update->getOpcode();
  return llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Shl, BO_Shr}, op);
}

/// 1 or -1 if the integer is surely positive or surely negative; otherwise 0.
int signOf(const Expr &source, const ASTContext &ast) {
  if (Expr::EvalResult known; source.EvaluateAsInt(known, ast))
    return known.Val.getInt().isZero() ? 0 : known.Val.getInt().isSignBitSet() ? -1 : 1;
  const Expr *value = source.IgnoreParenImpCasts();
  if (!value->getType()->isIntegerType())
    return 0;
  if (const auto *product = dyn_cast<BinaryOperator>(value))
    return product->getOpcode() == BO_Mul
               ? signOf(*product->getLHS(), ast) * signOf(*product->getRHS(), ast)
               : 0;
  const VarDecl *variable = variableOf(*value);
  if (variable && spaceOf(*variable) == VariableSpace::Builtin)
    return variable->getName().ends_with("Dim") ? 1 : 0;
  return variable && variable->isLocalVarDecl() && variable->getType().isConstQualified() &&
                 variable->hasInit()
             ? signOf(*variable->getInit(), ast)
             : 0;
}

/// 1 if the node is an atomic that surely raises an integer, -1 if it surely lowers it, else 0.
int directionOf(const Stmt &node) {
  const Atomic atomic(node);
  if (atomic.name.empty() || !cast<Expr>(node).getType()->isIntegerType())
    return 0;
  const ASTContext &ast = cast<CallExpr>(node).getCalleeDecl()->getASTContext();
  const Expr &operand = *atomic.operands.front();
  // atomicInc starts again at its operand, so only a huge one lets it count on.
  if (Expr::EvalResult limit; atomic.name == "atomicInc")
    return operand.EvaluateAsInt(limit, ast) && limit.Val.getInt().uge(INT32_MAX) ? 1 : 0;
  return llvm::StringSwitch<int>(atomic.name)
             .Cases("atomicAdd", "fetch_add", 1)
             .Cases("atomicSub", "fetch_sub", -1)
             .Default(0) *
         signOf(operand, ast);
}

/// Whether `source` is the ticket, perhaps scaled, offset, kept in a variable or broadcast.
bool followsTicket(const Expr *source, const Stmt &ticket, const Loop &loop, Variables &seen) {
  if (!source)
    return false;
  const Expr *value = original(source);
  const auto follows = [&](const Expr *part) { return followsTicket(part, ticket, loop, seen); };
  if (const auto *binary = dyn_cast<BinaryOperator>(value))
    return (binary->getOpcode() == BO_Add || binary->getOpcode() == BO_Mul)
               ? follows(binary->getLHS()) || follows(binary->getRHS())
               : binary->getOpcode() == BO_Sub && follows(binary->getLHS());
  if (calleeName(*value) == "__shfl_sync")
    return follows(cast<CallExpr>(value)->getArg(1));
  if (const VarDecl *variable = variableNamed(value))
    return seen.insert(variable).second && llvm::any_of(valuesGiven(loop, *variable), follows);
  return value == &ticket;
}

/// The field, or else the parameter or variable, that an address lies in; null if it is not plain.
const ValueDecl *homeOf(const Expr *address) {
  address = address->IgnoreParenCasts();
  if (const auto *member = dyn_cast<MemberExpr>(address))
    return member->getMemberDecl();
  if (const auto *unary = dyn_cast<UnaryOperator>(address))
    return homeOf(unary->getSubExpr());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(address))
    return homeOf(element->getBase());
  if (const auto *offset = dyn_cast<BinaryOperator>(address))
    return offset->getLHS()->getType()->isPointerType() ? homeOf(offset->getLHS()) : nullptr;
  const VarDecl *variable = variableNamed(address);
  // A local pointer, reference or atomic_ref may lead anywhere.
  return variable && variable->isLocalVarDecl() && spaceOf(*variable) == VariableSpace::Host
             ? nullptr
             : variable;
}

/// Whether `other` may change the counter that `ticket` draws from, as a semaphore's retry does.
bool mayGiveBack(const Stmt &other, const Stmt &ticket) {
  const ValueDecl *counter = homeOf(Atomic(ticket).address);
  const auto mayBeCounter = [&](const Expr *address) {
    return !counter || !homeOf(address) || homeOf(address) == counter;
  };
  if (const Expr *address = Atomic(other).address)
    return mayBeCounter(address);
  const auto *call = dyn_cast<CallExpr>(&other);
  return !call || isa<CXXOperatorCallExpr>(call) || !isa_and_nonnull<ParmVarDecl>(counter) ||
         llvm::any_of(call->arguments(), [&](const Expr *one) {
           return (one->isGLValue() || !one->getType()->isArithmeticType()) && mayBeCounter(one);
         });
}

/// Whether `source` is a value of the word that the loop has just seen: the result of `swap`, a
/// load through a pointer, or a variable that the loop sets to nothing else.
bool isLatestValue(const Expr *source, const Stmt &swap, const Loop &loop, Variables seen = {}) {
  if (!source)
    return false;
  const Expr *value = original(source);
  const VarDecl *variable = variableNamed(value);
  if (!variable)
    return value == &swap || (value->isGLValue() && !variableOf(*value) && homeOf(value) &&
                              homeOf(value) == homeOf(Atomic(swap).address));
  if (!seen.insert(variable).second)
    return true;
  const std::vector<const Expr *> given = valuesGiven(loop, *variable);
  return !given.empty() &&
         llvm::all_of(given, [&](const Expr *one) { return isLatestValue(one, swap, loop, seen); });
}

bool endsOnSuccess(const Loop &loop, const Stmt &swap) {
  const Atomic atomic(swap);
  if (atomic.name.starts_with("compare_exchange")) {
    // A failure itself puts the latest value in the first operand.
    const VarDecl *expected = variableNamed(atomic.operands[0]);
    return expected && valuesGiven(loop, *expected).size() == 1 &&
           llvm::any_of(loop.exitTests,
                        [&](const ExitTest &exit) { return exit.test == &swap && exit.endsWhen; });
  }
  if (atomic.name != "atomicCAS" || !isLatestValue(atomic.operands[0], swap, loop))
    return false;
  // After a success the result equals what was expected; a round later, what was stored.
  const VarDecl *stored = variableNamed(original(atomic.operands[1]));
  return llvm::any_of(exitComparisons(loop), [&](const Comparison &exit) {
    return llvm::is_contained({BO_EQ, BO_LE, BO_GE}, exit.op) &&
           isLatestValue(exit.left, swap, loop) &&
           (isLatestValue(exit.right, swap, loop) ||
            (stored && variableNamed(original(exit.right)) == stored &&
             valuesGiven(loop, *stored).empty()));
  });
}

/// Whether `swap` claims a slot of a hash table: its address moves on in every round, and the loop
/// also ends where it finds its own key. A search for a free lock has no such exit.
bool probesTable(const Loop &loop, const Stmt &swap) {
  const Atomic atomic(swap);
  const VarDecl *key =
      atomic.name == "atomicCAS" ? variableNamed(original(atomic.operands[1])) : nullptr;
  if (!key || !valuesGiven(loop, *key).empty())
    return false;
  bool moves = false;
  forEachEvaluated(atomic.address, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    const VarDecl *slot = name ? variableNamed(name) : nullptr;
    moves = moves || (slot && llvm::any_of(loop.repeated, [&](const Stmt *one) {
                        return !isa<DeclStmt, CallExpr>(one) && targetsOf(*one).contains(slot);
                      }));
  });
  return moves && llvm::any_of(exitComparisons(loop), [&](const Comparison &exit) {
           return exit.op == BO_EQ && isLatestValue(exit.left, swap, loop) &&
                  variableNamed(original(exit.right)) == key;
         });
}

} // namespace

const Expr *findCounterTest(const Loop &loop, const Variables &unaliased) {
  for (const Comparison &exit : exitComparisons(loop)) {
    const Expr *left = exit.left->IgnoreParenImpCasts();
    if (const auto *sum = dyn_cast<BinaryOperator>(left); sum && sum->isAdditiveOp())
      left = sum->getLHS();
    const VarDecl *counter = variableNamed(left);
    if (exit.op != BO_NE && unaliased.contains(counter) &&
        llvm::any_of(loop.inEveryRound, [&](const Stmt *one) { return steps(*one, *counter); }) &&
        valuesGiven(loop, *counter).size() == 1)
      return exit.written;
  }
  return nullptr;
}

const Expr *atomicAddress(const Stmt &node) { return Atomic(node).address; }

bool drawsTicket(const Stmt &node) { return directionOf(node) != 0; }

const Stmt *findBoundedTicket(const Loop &loop, llvm::function_ref<bool(const Stmt &)> hasAtomics) {
  for (const Stmt *ticket : loop.repeated) {
    const int direction = directionOf(*ticket);
    // `while (atomicAdd(lock, 1) > 0)` moves away from its exit, and so waits for a reset.
    const auto isBound = [&](const Comparison &exit) {
      Variables seen;
      return (direction > 0 ? exit.op == BO_GE || exit.op == BO_GT
                            : exit.op == BO_LE || exit.op == BO_LT) &&
             followsTicket(exit.left, *ticket, loop, seen);
    };
    if (direction != 0 && llvm::any_of(exitComparisons(loop), isBound) &&
        llvm::none_of(loop.repeated, [&](const Stmt *other) {
          return other != ticket && hasAtomics(*other) && mayGiveBack(*other, *ticket);
        }))
      return ticket;
  }
  return nullptr;
}

const Stmt *findRetriedSwap(const Loop &loop) {
  const auto swap = llvm::find_if(loop.repeated, [&](const Stmt *one) {
    return endsOnSuccess(loop, *one) || probesTable(loop, *one);
  });
  return swap == loop.repeated.end() ? nullptr : *swap;
}

} // namespace cu2cpp
