// The captures of a lambda that host code has made, which a kernel finds by their offsets.
#include "Lift/Lifter.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {

Lifter::Frame Lifter::capturesOf(const CXXMethodDecl &call, const Place &object) {
  const CXXRecordDecl &closure = *call.getParent();
  Frame result;
  // Without a binding, the first use of a capture declines the kernel.
  if (!context_.openLambdas || !context_.openLambdas->contains(closure.getLocation()) ||
      !call.isConst())
    return result;
  for (const auto &[capture, member] : llvm::zip(closure.captures(), closure.fields())) {
    const QualType type = member->getType();
    if (type->isReferenceType() || type.isVolatileQualified() || !types_.of(type)->spelling)
      continue;
    Place part = plan::unary(plan::Op::Field, object, types_.of(type));
    part.field = &types_.captureFor(*member);
    if (capture.capturesVariable())
      result.bindings[capture.getCapturedVar()] = std::move(part);
    else if (capture.getCaptureKind() == LCK_StarThis)
      result.self = std::move(part);
    else if (capture.capturesThis())
      result.self = plan::dereference(std::move(part));
  }
  return result;
}

} // namespace cu2cpp
