#include "Analysis/Invoker.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cu2cpp {

const FunctionDecl &behindInvoker(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || !method->isLambdaStaticInvoker())
    return function; // NOLINT(bugprone-return-const-ref-from-parameter): the tree owns it.
  const FunctionDecl &call = *method->getParent()->getLambdaCallOperator();
  FunctionTemplateDecl *generic = call.getDescribedFunctionTemplate();
  const TemplateArgumentList *arguments = method->getTemplateSpecializationArgs();
  void *position = nullptr;
  return generic && arguments ? *generic->findSpecialization(arguments->asArray(), position) : call;
}

} // namespace cu2cpp
