// Rules on how functions, kernels above all, are declared.
#include "Rules/Families.h"
#include "Rules/Survey.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

namespace cu2cpp {
namespace {

using namespace clang;

constexpr unsigned kMaxParameterBytes = 32764;

/// The qualifier, if this very declaration spells it.
const AnnotateAttr *writtenQualifier(const Decl &declaration, StringRef name) {
  for (const auto *annotation : declaration.specific_attrs<AnnotateAttr>())
    if (annotation->getAnnotation() == name && !annotation->isInherited())
      return annotation;
  return nullptr;
}

FixItHint removalOf(const Survey &survey, const Attr &qualifier) {
  return FixItHint::CreateRemoval(
      survey.context().getSourceManager().getImmediateExpansionRange(qualifier.getLocation()));
}

bool hasParameterAfterPack(const FunctionDecl &function) {
  const FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate();
  return pattern && llvm::any_of(pattern->getTemplateParameters()->asArray().drop_back(),
                                 [](const NamedDecl *each) { return each->isParameterPack(); });
}

void checkKernelAsWritten(const Survey &survey, const FunctionDecl &kernel) {
  for (const char *name : {"host", "device"})
    if (const AnnotateAttr *qualifier = writtenQualifier(kernel, name))
      survey.report(kernel.getLocation(), Diag::KernelQualifier)
          << name << removalOf(survey, *qualifier);
  const std::array faults = {kernel.isCXXClassMember(),
                             kernel.isOverloadedOperator(),
                             kernel.isConstexpr(),
                             kernel.getExceptionSpecType() != EST_None,
                             kernel.getFriendObjectKind() != Decl::FOK_None &&
                                 kernel.doesThisDeclarationHaveABody(),
                             hasParameterAfterPack(kernel)};
  if (const auto *fault = llvm::find(faults, true); fault != faults.end())
    survey.report(kernel.getLocation(), Diag::KernelDeclaration) << int(fault - faults.begin());
  if (kernel.getDeclaredReturnType()->getContainedAutoType())
    survey.report(kernel.getLocation(), Diag::KernelReturnType)
        << FixItHint::CreateReplacement(kernel.getReturnTypeSourceRange(), "void");
}

void checkKernelSignature(const Survey &survey, const FunctionDecl &kernel) {
  const ASTContext &context = survey.context();
  if (kernel.isTemplateInstantiation() && !kernel.getReturnType()->isVoidType())
    survey.report(kernel.getLocation(), Diag::KernelReturnType);
  uint64_t bytes = 0;
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    const QualType type = parameter->getType();
    if (type->isDependentType())
      return;
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    const std::array faults = {
        type->isRValueReferenceType(),
        identifierOf(record) == "initializer_list" && record->isInStdNamespace(),
        context.hasSameType(parameter->getOriginalType(), context.getBuiltinVaListType())};
    if (const auto *fault = llvm::find(faults, true); fault != faults.end())
      survey.report(parameter->getLocation(), Diag::KernelParameter) << int(fault - faults.begin());
    if (!type->isIncompleteType())
      bytes = llvm::alignTo(bytes, context.getTypeAlignInChars(type).getQuantity()) +
              context.getTypeSizeInChars(type).getQuantity();
  }
  if (bytes > kMaxParameterBytes && kernel.doesThisDeclarationHaveABody())
    survey.report(kernel.getLocation(), Diag::KernelParameterBytes)
        << describe(kernel) << bytes << kMaxParameterBytes;
}

/// Why the host's launch code could not name the type, as an index into the message's choices.
std::optional<int> whyNotNameable(const TagDecl &type) {
  const auto *owner = dyn_cast_or_null<FunctionDecl>(type.getParentFunctionOrMethod());
  if (const auto *closure = dyn_cast<CXXRecordDecl>(&type); closure && closure->isLambda())
    return spaceOf(*closure->getLambdaCallOperator()) == FunctionSpace::Host ? std::optional(0)
                                                                             : std::nullopt;
  if (owner)
    return spaceOf(*owner) == FunctionSpace::Host ? std::optional(1) : std::nullopt;
  if (type.getAccess() == AS_private || type.getAccess() == AS_protected)
    return 2;
  return type.hasNameForLinkage() ? std::nullopt : std::optional(3);
}

void checkTemplateArgument(const Survey &survey, const FunctionDecl &kernel,
                           const TemplateArgument &argument) {
  if (argument.getKind() == TemplateArgument::Pack)
    for (const TemplateArgument &element : argument.pack_elements())
      checkTemplateArgument(survey, kernel, element);
  if (argument.getKind() != TemplateArgument::Type)
    return;
  const TagDecl *type = argument.getAsType()->getPointeeOrArrayElementType()->getAsTagDecl();
  const std::optional<int> why =
      type && !survey.isLibrary(*type) ? whyNotNameable(*type) : std::nullopt;
  if (!why)
    return;
  survey.report(kernel.getPointOfInstantiation(), Diag::KernelTemplateArgument)
      << describe(kernel) << *why;
  survey.note(type->getLocation(), *why == 0 ? "write __device__ after this lambda's captures"
                                             : "declare the type, with a name, at file scope");
}

void checkOverrides(const Survey &survey, const CXXMethodDecl &method) {
  const auto isExempt = [&](const CXXMethodDecl &each) {
    return each.isImplicit() || each.isDefaulted() || survey.isLibrary(each);
  };
  for (const CXXMethodDecl *overridden : method.overridden_methods())
    if (!isExempt(method) && !isExempt(*overridden) && spaceOf(method) != spaceOf(*overridden)) {
      survey.report(method.getLocation(), Diag::OverrideSpace)
          << describe(method) << describe(*overridden);
      survey.note(overridden->getLocation(), "the overridden function is declared here");
    }
}

void checkFunction(const Survey &survey, const FunctionDecl &function) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function)) {
    if (isLambdaCallOperator(method))
      return;
    if (method->isFirstDecl())
      checkOverrides(survey, *method);
  }
  if (spaceOf(function) != FunctionSpace::Kernel) {
    if (writtenQualifier(function, "launch_bounds"))
      survey.report(function.getLocation(), Diag::LaunchBoundsOnFunction);
    return;
  }
  if (!function.isTemplateInstantiation()) {
    checkKernelAsWritten(survey, function);
    checkKernelSignature(survey, function);
  } else if (function.isUsed() || function.doesThisDeclarationHaveABody()) {
    // The other instances were only candidates of overload resolution.
    checkKernelSignature(survey, function);
    if (const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
      for (const TemplateArgument &argument : arguments->asArray())
        checkTemplateArgument(survey, function, argument);
  }
}

void checkIgnoredQualifiers(const Survey &survey, const NamedDecl &declaration) {
  const std::array kinds = {isa<ParmVarDecl>(declaration), isa<FieldDecl>(declaration),
                            isa<TypeDecl>(declaration), isa<FunctionDecl>(declaration), true};
  const int kind = int(llvm::find(kinds, true) - kinds.begin());
  for (const auto *qualifier : declaration.specific_attrs<AnnotateAttr>()) {
    const StringRef name = qualifier->getAnnotation();
    const bool suitsFunction = name == "host" || name == "device";
    const bool suitsVariable =
        name == "device" || name == "shared" || name == "constant" || name == "managed";
    const bool suits = isa<FunctionDecl>(declaration)
                           ? suitsFunction
                           : suitsVariable && isa<VarDecl>(declaration) && kind != 0;
    if (!suits && (suitsFunction || suitsVariable) && !qualifier->isInherited())
      survey.report(declaration.getLocation(), Diag::QualifierIgnored)
          << name << kind << removalOf(survey, *qualifier);
  }
}

} // namespace

void checkFunctions(const Survey &survey) {
  for (const NamedDecl *declaration : survey.declarations()) {
    checkIgnoredQualifiers(survey, *declaration);
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
      checkFunction(survey, *function);
      for (const ParmVarDecl *parameter : function->parameters())
        checkIgnoredQualifiers(survey, *parameter);
    }
  }
}

} // namespace cu2cpp
