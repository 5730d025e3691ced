// Rules on extended lambdas: those that host code creates for the device.
#include "Rules/Families.h"
#include "Rules/Survey.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

namespace cu2cpp {
namespace {

using namespace clang;

constexpr unsigned kMaxCapturedDimensions = 7;

const FunctionDecl *ownerOf(const Decl &decl) {
  return dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod());
}

bool isExtended(const FunctionDecl &call) {
  const FunctionDecl *owner = isLambdaCallOperator(&call) ? ownerOf(call) : nullptr;
  return owner && findQualifier(call, "device") && !isDeviceOnly(spaceOf(*owner));
}

bool isHidden(const Decl &decl) {
  return decl.getAccess() == AS_private || decl.getAccess() == AS_protected;
}

/// The choices of Diag::LambdaPlace.
enum class Enclosure : uint8_t {
  ExtendedLambda,
  GenericLambda,
  OutsideFunctions,
  Constructor,
  DeducedResult,
  HiddenFunction,
  HiddenClass,
  UnnamedClass,
  LocalClass
};

/// nvcc names an extended lambda by the address of the function around it, from outside its class.
std::optional<Enclosure> forbiddenPlace(const FunctionDecl &call) {
  const FunctionDecl *owner = ownerOf(call);
  for (; owner && isLambdaCallOperator(owner); owner = ownerOf(*owner)) {
    if (isExtended(*owner))
      return Enclosure::ExtendedLambda;
    if (cast<CXXMethodDecl>(owner)->getParent()->isGenericLambda())
      return Enclosure::GenericLambda;
  }
  if (!owner)
    return Enclosure::OutsideFunctions;
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(owner))
    return Enclosure::Constructor;
  if (owner->getDeclaredReturnType()->getContainedAutoType())
    return Enclosure::DeducedResult;
  if (isHidden(*owner))
    return Enclosure::HiddenFunction;
  for (const auto *record = dyn_cast<CXXRecordDecl>(owner->getParent()); record;
       record = dyn_cast<CXXRecordDecl>(record->getParent())) {
    if (isHidden(*record))
      return Enclosure::HiddenClass;
    if (!record->getIdentifier())
      return Enclosure::UnnamedClass;
    if (ownerOf(*record))
      return Enclosure::LocalClass;
  }
  return std::nullopt;
}

/// The choices of Diag::LambdaCaptureKind.
enum class Capture : uint8_t {
  PackElement,
  InitialisedForBothSides,
  InitializerList,
  ManyDimensions,
  LocalType,
  HiddenType,
  FirstInConstexprIf
};

bool isInConstexprIf(SourceLocation use, const FunctionDecl &call) {
  const SourceManager &sources = call.getASTContext().getSourceManager();
  bool inside = false;
  forEachEvaluated(call.getBody(), [&](const Stmt &node) {
    if (const auto *branch = dyn_cast<IfStmt>(&node); branch && branch->isConstexpr())
      inside = inside || sources.isPointWithin(use, branch->getRParenLoc(), branch->getEndLoc());
  });
  return inside;
}

std::optional<Capture> forbiddenType(QualType type, const ASTContext &context) {
  unsigned dimensions = 0;
  for (; const ArrayType *array = context.getAsArrayType(type); type = array->getElementType())
    ++dimensions;
  if (dimensions > kMaxCapturedDimensions)
    return Capture::ManyDimensions;
  const TagDecl *tag = type->getPointeeOrArrayElementType()->getAsTagDecl();
  if (!tag)
    return std::nullopt;
  if (const auto *closure = dyn_cast<CXXRecordDecl>(tag);
      closure && closure->isLambda() && findQualifier(*closure->getLambdaCallOperator(), "device"))
    return std::nullopt;
  if (ownerOf(*tag))
    return Capture::LocalType;
  return isHidden(*tag) ? std::optional(Capture::HiddenType) : std::nullopt;
}

std::optional<Capture> forbiddenCapture(const LambdaCapture &capture, const FunctionDecl &call) {
  if (capture.isImplicit() && isInConstexprIf(capture.getLocation(), call))
    return Capture::FirstInConstexprIf;
  const auto *variable =
      capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
  if (!variable)
    return std::nullopt;
  const QualType type = variable->getType().getNonReferenceType();
  if (variable->isInitCapture()) {
    if (spaceOf(call) == FunctionSpace::HostDevice)
      return Capture::InitialisedForBothSides;
    if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
        identifierOf(record) == "initializer_list" && record->isInStdNamespace())
      return Capture::InitializerList;
  }
  // The parameters that a pack becomes all stand at the place of the pack.
  const FunctionDecl *owner = ownerOf(*variable);
  if (const FunctionDecl *pattern = owner ? owner->getTemplateInstantiationPattern() : nullptr;
      pattern && llvm::any_of(pattern->parameters(), [&](const ParmVarDecl *parameter) {
        return parameter->isParameterPack() && parameter->getLocation() == variable->getLocation();
      }))
    return Capture::PackElement;
  return forbiddenType(type, call.getASTContext());
}

void checkCaptures(const Survey &survey, const CXXMethodDecl &call) {
  const CXXRecordDecl &closure = *call.getParent();
  if (closure.getLambdaCaptureDefault() == LCD_ByRef) {
    survey.report(closure.getLocation(), Diag::LambdaCapture);
    return;
  }
  for (const LambdaCapture &capture : closure.captures())
    if (capture.getCaptureKind() == LCK_ByRef)
      survey.report(capture.getLocation(), Diag::LambdaCapture);
    else if (const std::optional<Capture> kind = forbiddenCapture(capture, call))
      survey.report(capture.getLocation(), Diag::LambdaCaptureKind) << int(*kind);
}

} // namespace

void checkExtendedLambdas(const Survey &survey) {
  for (const NamedDecl *declaration : survey.declarations()) {
    const auto *call = dyn_cast<CXXMethodDecl>(declaration);
    if (!call || !isExtended(*call))
      continue;
    const SourceLocation location = call->getParent()->getLocation();
    if (const std::optional<Enclosure> place = forbiddenPlace(*call))
      survey.report(location, Diag::LambdaPlace) << int(*place);
    else if (spaceOf(*call) == FunctionSpace::HostDevice && call->getParent()->isGenericLambda())
      survey.report(location, Diag::LambdaGeneric);
    else
      checkCaptures(survey, *call);
  }
}

} // namespace cu2cpp
