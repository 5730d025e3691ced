// Where a function runs and where a variable lives, by CUDA's qualifiers.
#include "Analysis/Spaces.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace cu2cpp {
namespace {

/// The space of a function with no qualifier: a lambda gets that of the function around it.
FunctionSpace inheritedSpace(const clang::FunctionDecl &function) {
  const auto *outer = llvm::dyn_cast_or_null<clang::FunctionDecl>(
      clang::isLambdaCallOperator(&function) ? function.getParentFunctionOrMethod() : nullptr);
  if (!outer)
    return FunctionSpace::Host;
  const FunctionSpace space = spaceOf(*outer);
  return space == FunctionSpace::Kernel ? FunctionSpace::Device : space;
}

} // namespace

const clang::AnnotateAttr *findQualifier(const clang::Decl &declaration, llvm::StringRef name) {
  for (const clang::Decl *each : declaration.redecls())
    for (const auto *annotation : each->specific_attrs<clang::AnnotateAttr>())
      if (annotation->getAnnotation() == name)
        return annotation;
  // An instance has only the attributes of the declaration that it was made from.
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    if (const clang::FunctionDecl *pattern = function->getTemplateInstantiationPattern();
        pattern && pattern != function)
      return findQualifier(*pattern, name);
  return nullptr;
}

FunctionSpace spaceOf(const clang::FunctionDecl &function) {
  if (function.getMostRecentDecl()->hasAttr<clang::CUDAGlobalAttr>())
    return FunctionSpace::Kernel;
  // Clang declares its built-in functions implicitly too, among them the C library's.
  if (function.isCXXClassMember()
          ? function.isImplicit() || function.getCanonicalDecl()->isDefaulted()
          : function.isDefaulted())
    return FunctionSpace::HostDevice;
  const bool host = findQualifier(function, "host") != nullptr;
  if (findQualifier(function, "device"))
    return host ? FunctionSpace::HostDevice : FunctionSpace::Device;
  return host ? FunctionSpace::Host : inheritedSpace(function);
}

bool isInDeviceOnlyCode(const clang::DeclContext *scope) {
  for (; scope; scope = scope->getParent())
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(scope)) {
      if (findQualifier(*function, "host"))
        return false;
      if (isDeviceOnly(spaceOf(*function)))
        return true;
    }
  return false;
}

VariableSpace spaceOf(const clang::VarDecl &variable) {
  if (!variable.getMostRecentDecl()->hasAttrs() || llvm::isa<clang::ParmVarDecl>(variable))
    return VariableSpace::Host;
  // __device__ comes last, as it may stand beside any of the others.
  for (auto [name, space] : {std::pair{"builtin", VariableSpace::Builtin},
                             {"shared", VariableSpace::Shared},
                             {"constant", VariableSpace::Constant},
                             {"managed", VariableSpace::Managed},
                             {"device", VariableSpace::Device}})
    if (findQualifier(variable, name))
      return space;
  return VariableSpace::Host;
}

} // namespace cu2cpp
