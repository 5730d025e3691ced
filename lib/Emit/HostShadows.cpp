#include "Emit/HostShadows.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool looksUpAddresses(const CallExpr &call, const SourceLog &log) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || !callee->getIdentifier() || log.indexOf(callee->getFirstDecl()->getLocation()))
    return false;
  const StringRef name = callee->getName();
  return name == "cudaPointerGetAttributes" ||
         ((name.starts_with("cudaMemcpy") || name.starts_with("cudaMemset")) &&
          !name.contains("Symbol"));
}

bool queuesDeviceWork(const CallExpr &call, const SourceLog &log) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (isa<CUDAKernelCallExpr>(call))
    return true;
  if (!callee || !callee->getIdentifier() || log.indexOf(callee->getFirstDecl()->getLocation()))
    return false;
  return llvm::any_of(std::array{"cublas", "cufft", "curand", "cusolver", "cusparse"},
                      [&](StringRef prefix) { return callee->getName().starts_with(prefix); });
}

/// Host code may use the value of a const variable, and all of a managed one.
bool namesShadow(const Stmt &node, bool usesValue) {
  const auto *name = dyn_cast<DeclRefExpr>(&node);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && !(usesValue && variable->getType().isConstant(variable->getASTContext())) &&
         !name->isNonOdrUse() && !variable->getType()->isIncompleteType() &&
         (spaceOf(*variable) == VariableSpace::Device ||
          spaceOf(*variable) == VariableSpace::Constant);
}

} // namespace

bool passHostShadows(const Inventory &inventory, const SourceLog &log, Rewrite &edits,
                     bool isChecked) {
  bool found = false;
  // The address in `(char *)&table[i] + 4`, but nothing that is passed on to another function.
  const auto visitPointer = [&](const Expr &pointer, bool usesValue) {
    bool hasCall = false;
    forEachEvaluated(&pointer, [&](const Stmt &node) { hasCall = hasCall || isa<CallExpr>(node); });
    if (hasCall)
      return;
    forEachEvaluated(&pointer, [&](const Stmt &node) {
      if (const auto range =
              namesShadow(node, usesValue) ? log.rangeOf(node.getSourceRange()) : std::nullopt) {
        edits.wrap(*range, "cu2cpp::hostShadow(", ")");
        found = true;
      }
    });
  };
  for (const auto &[start, function] : inventory.functions)
    if (spaceOf(*function.written) == FunctionSpace::Host)
      for (const FunctionDecl *instance : function.instances)
        forEachEvaluated(*instance, [&](const Stmt &node) {
          const auto *call = dyn_cast<CallExpr>(&node);
          if (!call)
            return;
          const bool looksUp = looksUpAddresses(*call, log),
                     isDeviceWork = isChecked && queuesDeviceWork(*call, log);
          for (const Expr *argument : call->arguments())
            if (looksUp ? argument->getType()->isVoidPointerType()
                        : isDeviceWork && argument->getType()->isPointerType())
              visitPointer(*argument,
                           !looksUp || !call->getDirectCallee()->getName().ends_with("Attributes"));
        });
  return found;
}

} // namespace cu2cpp
