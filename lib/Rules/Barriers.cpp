// Warns of barriers under conditions that plainly differ between the threads of a block.
#include "Rules/Families.h"
#include "Rules/Survey.h"

#include "clang/AST/StmtCXX.h"

namespace cu2cpp {
namespace {

using namespace clang;

constexpr int kWarpSize = 32;

bool isBlockBarrier(const Survey &survey, const FunctionDecl &function) {
  const StringRef name = identifierOf(&function);
  if (!survey.isLibrary(function) || name != "sync")
    return name.starts_with("__syncthreads");
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const CXXRecordDecl *group =
      method ? method->getParent()
      : function.param_empty()
          ? nullptr
          : function.getParamDecl(0)->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return identifierOf(group) == "thread_block";
}

/// Which expressions of one function surely follow threadIdx. In doubt, it answers no.
class ThreadDependence {
public:
  ThreadDependence(const Survey &survey, const Code &code) : context_(survey.context()) {
    for (const Stmt *node : code.nodes) {
      if (const auto *declarations = dyn_cast<DeclStmt>(node)) {
        for (const Decl *declaration : declarations->decls())
          if (const auto *variable = dyn_cast<VarDecl>(declaration);
              variable && variable->getInit())
            values_[variable].push_back(variable->getInit());
      } else if (const auto *assignment = dyn_cast<BinaryOperator>(node)) {
        // Stepping keeps the threads apart; any other update may bring them together.
        const BinaryOperatorKind kind = assignment->getOpcode();
        if (assignment->isAssignmentOp() && kind != BO_AddAssign && kind != BO_SubAssign)
          values_[variableNamedBy(assignment->getLHS()->IgnoreParens())].push_back(
              assignment->getRHS());
      }
    }
  }

  /// The use of threadIdx that the value comes from; null if there is none.
  const Expr *sourceOf(const Expr *value) {
    value = value ? value->IgnoreParenCasts() : nullptr;
    if (const VarDecl *variable = variableNamedBy(value))
      return spaceOf(*variable) == VariableSpace::Builtin && variable->getName() == "threadIdx"
                 ? value
                 : sourceOf(*variable);
    if (const auto *binary = dyn_cast_or_null<BinaryOperator>(value); binary && mayMerge(*binary))
      return nullptr;
    if (isa_and_nonnull<BinaryOperator, UnaryOperator, ConditionalOperator, ArraySubscriptExpr,
                        MemberExpr>(value))
      for (const Stmt *child : value->children())
        if (const Expr *source = sourceOf(cast<Expr>(child)))
          return source;
    return nullptr;
  }

private:
  /// A variable follows threadIdx if every value that it is given does.
  const Expr *sourceOf(const VarDecl &variable) {
    const auto values = values_.find(&variable);
    if (values == values_.end() || !variable.hasLocalStorage() || isa<ParmVarDecl>(variable))
      return nullptr;
    if (const auto [known, isNew] = sources_.try_emplace(&variable, nullptr); !isNew)
      return known->second;
    const Expr *source = nullptr;
    for (const Expr *value : values->second)
      if (!(source = sourceOf(value)))
        break;
    return sources_[&variable] = source;
  }

  /// Dividing by more than a warp may give a whole block one value.
  bool mayMerge(const BinaryOperator &operation) const {
    const BinaryOperatorKind kind = operation.getOpcode();
    if (kind != BO_Div && kind != BO_Shr)
      return kind == BO_Comma;
    Expr::EvalResult divisor;
    return !operation.getRHS()->EvaluateAsInt(divisor, context_) ||
           divisor.Val.getInt().ugt(kind == BO_Div ? kWarpSize : llvm::Log2_32(kWarpSize));
  }

  const ASTContext &context_;
  llvm::DenseMap<const VarDecl *, std::vector<const Expr *>> values_;
  llvm::DenseMap<const VarDecl *, const Expr *> sources_;
};

/// The condition of `parent` that decides whether, or how often, its `child` runs.
const Expr *conditionOver(const Stmt &parent, const Stmt &child) {
  const Expr *condition = nullptr;
  if (const auto *branch = dyn_cast<IfStmt>(&parent))
    condition = branch->getCond();
  else if (const auto *choice = dyn_cast<SwitchStmt>(&parent))
    condition = choice->getCond();
  else if (const auto *forLoop = dyn_cast<ForStmt>(&parent))
    condition = &child == forLoop->getInit() ? nullptr : forLoop->getCond();
  else if (const auto *whileLoop = dyn_cast<WhileStmt>(&parent))
    condition = whileLoop->getCond();
  else if (const auto *doLoop = dyn_cast<DoStmt>(&parent))
    condition = doLoop->getCond();
  return condition == &child ? nullptr : condition;
}

class BarrierChecker {
public:
  explicit BarrierChecker(const Survey &survey) : survey_(survey) {}

  void check(const Code &code) {
    std::optional<ThreadDependence> dependence;
    llvm::DenseSet<const Expr *> reported;
    for (const CallSite &call : code.calls) {
      const CallSite *barrier = barrierBehind(code, call);
      if (!barrier || !call.node)
        continue;
      if (!dependence)
        dependence.emplace(survey_, code);
      const Stmt *child = call.node;
      for (const Stmt *parent; (parent = code.parentOf(*child)); child = parent) {
        const Expr *condition = conditionOver(*parent, *child);
        if (const Expr *source = dependence->sourceOf(condition)) {
          if (reported.insert(condition).second)
            warn(call, *barrier, *condition, *source);
          break;
        }
      }
    }
  }

private:
  /// The barrier that the call is or leads to; null if there is none.
  const CallSite *barrierBehind(const Code &code, const CallSite &call) {
    if (!call.callee || call.kind != Call::Kind::Direct)
      return nullptr;
    const CallSite *barrier =
        isBlockBarrier(survey_, *call.callee) ? &call : barrierIn(survey_.codeOf(call.callee));
    return barrier && !survey_.isInDeadBranch(code, call.node, true) ? barrier : nullptr;
  }

  const CallSite *barrierIn(const Code *code) {
    if (const auto [known, isNew] = barriers_.try_emplace(code, nullptr); !isNew || !code)
      return known->second;
    for (const CallSite &call : code->calls)
      if (const CallSite *barrier = barrierBehind(*code, call))
        return barriers_[code] = barrier;
    return nullptr;
  }

  void warn(const CallSite &call, const CallSite &barrier, const Expr &condition,
            const Expr &source) const {
    survey_.report(call.location, Diag::DivergentBarrier);
    if (&barrier != &call)
      survey_.note(barrier.location, "the call leads to this barrier");
    survey_.note(condition.getBeginLoc(), "this condition differs between threads");
    if (!condition.getSourceRange().fullyContains(source.getSourceRange()))
      survey_.note(source.getBeginLoc(), "it comes from threadIdx here");
  }

  const Survey &survey_;
  llvm::DenseMap<const Code *, const CallSite *> barriers_;
};

} // namespace

void checkBarriers(const Survey &survey) {
  BarrierChecker checker(survey);
  for (const Code &code : survey.code())
    if (code.runsOnDevice)
      checker.check(code);
}

} // namespace cu2cpp
