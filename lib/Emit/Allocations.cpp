#include "Emit/Allocations.h"

#include "Analysis/Calls.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Not that of a class, nor the program's replacement.
bool isStandard(const FunctionDecl *allocator) {
  return allocator && allocator->isReplaceableGlobalAllocationFunction() && !allocator->hasBody();
}

/// The pointer that the node frees, if the standard `delete` does that.
const Expr *freedBy(const Stmt &node) {
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&node))
    return isStandard(deletion->getOperatorDelete()) ? deletion->getArgument() : nullptr;
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return isStandard(callee) && callee->getReturnType()->isVoidType() ? call->getArg(0) : nullptr;
}

} // namespace

void rewriteAllocations(const FunctionText &function, DeviceContext &context) {
  constexpr int kOutermost = -1;
  // By the token `new`. One edit serves every instantiation, and so must suit them all.
  std::map<unsigned, bool> canRedirect;
  const auto visit = [&](const Stmt &node) {
    if (const auto *allocation = dyn_cast<CXXNewExpr>(&node);
        allocation && allocation->getOperatorNew() && allocation->getNumPlacementArgs() == 0) {
      if (const auto first = context.log.indexOf(allocation->getBeginLoc()))
        canRedirect.try_emplace(*first + unsigned(allocation->isGlobalNew()), true).first->second &=
            isStandard(allocation->getOperatorNew()) && !allocation->passAlignment() &&
            !function.written->isConstexpr();
    } else if (const Expr *pointer = freedBy(node)) {
      const QualType written = pointer->IgnoreUnlessSpelledInSource()->getType();
      if (const auto range = context.log.rangeOf(pointer->getSourceRange());
          range && (written->isPointerType() || written->isRecordType())) {
        if (written->isRecordType()) // The sign makes an object convert to its pointer.
          context.edits.wrap(*range, "+(", ")", kOutermost + 1);
        context.edits.wrap(*range, "cu2cpp::deleted(", ")", kOutermost);
        context.headers.insert("cu2cpp/device_new.h");
      }
    }
  };
  for (const FunctionDecl *instance : function.instances)
    forEachStatement(*instance, visit);
  for (const auto &[token, can] : canRedirect) {
    if (can) {
      context.edits.wrap({token, token}, "", " (cu2cpp::DeviceHeap{})");
      context.headers.insert("cu2cpp/device_new.h");
    } else {
      context.usesHostHeap = true;
    }
  }
}

} // namespace cu2cpp
