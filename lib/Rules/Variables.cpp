// Rules on where variables are declared, how they start, who touches them and how large they are.
#include "Frontend/Dialect.h"
#include "Rules/Families.h"
#include "Rules/Survey.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

namespace cu2cpp {
namespace {

using namespace clang;

constexpr unsigned kMaxConstantBytes = 64 * 1024;

/// The side of the function that declares the variable; nothing at file or class scope.
std::optional<FunctionSpace> homeOf(const VarDecl &variable) {
  const auto *function = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (!function)
    return std::nullopt;
  return spaceOf(*function) == FunctionSpace::Kernel ? FunctionSpace::Device : spaceOf(*function);
}

uint64_t bytesOf(const VarDecl &variable) {
  const QualType type = variable.getType();
  return type->isDependentType() || type->isIncompleteType() || !type->isConstantSizeType()
             ? 0
             : variable.getASTContext().getTypeSizeInChars(type).getQuantity();
}

bool hasEmptyBody(const FunctionDecl &function) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  return !body || llvm::all_of(body->body(), llvm::IsaPred<NullStmt>);
}

/// Whether evaluating the expression only calls constructors that do nothing.
bool isEmptyConstruction(const Expr &initializer) {
  const auto *call = dyn_cast<CXXConstructExpr>(initializer.IgnoreImplicit());
  if (!call || call->getNumArgs() != 0)
    return false;
  const auto *constructor =
      cast_or_null<CXXConstructorDecl>(call->getConstructor()->getDefinition());
  return !constructor || (hasEmptyBody(*constructor) &&
                          llvm::all_of(constructor->inits(), [](const CXXCtorInitializer *each) {
                            return isEmptyConstruction(*each->getInit());
                          }));
}

bool isEmptyDestructor(const FunctionDecl *destructor) {
  return !destructor ||
         (hasEmptyBody(*destructor) && llvm::all_of(callsIn(*destructor), [](const Call &call) {
            return isEmptyDestructor(call.callee);
          }));
}

const CXXRecordDecl *classOf(const VarDecl &variable) {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record ? record->getDefinition() : nullptr;
}

bool needsDestruction(const VarDecl &variable) {
  return classOf(variable) && !isEmptyDestructor(classOf(variable)->getDestructor());
}

bool hasConstantValue(const VarDecl &variable) {
  const VarDecl *initialized = nullptr;
  const Expr *initializer = variable.getAnyInitializer(initialized);
  return initializer && (initializer->isValueDependent() ||
                         initializer->isConstantInitializer(
                             variable.getASTContext(), variable.getType()->isReferenceType()) ||
                         initialized->evaluateValue());
}

void checkStaticInitialization(const Survey &survey, const VarDecl &variable) {
  const Expr *initializer = variable.getInit();
  if (initializer && !isEmptyConstruction(*initializer) && !hasConstantValue(variable))
    survey.report(variable.getLocation(), Diag::DynamicInitialization) << &variable << 0;
  else if (needsDestruction(variable))
    survey.report(variable.getLocation(), Diag::DynamicInitialization) << &variable << 1;
}

void checkSharedInitialization(const Survey &survey, const VarDecl &variable) {
  const Expr *initializer = variable.getInit();
  const auto *call =
      initializer ? dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit()) : nullptr;
  if (initializer && !(call && variable.getInitStyle() == VarDecl::CallInit &&
                       call->getParenOrBraceRange().isInvalid()))
    survey.report(variable.getLocation(), Diag::SharedInitializer) << &variable;
  else if (call && !survey.isLibrary(*call->getConstructor()) &&
           (!isEmptyConstruction(*call) || needsDestruction(variable)))
    survey.report(variable.getLocation(), Diag::SharedConstructor) << &variable;
}

/// What the variable also is that its space forbids; null if nothing.
const char *conflictOf(const VarDecl &variable, VariableSpace space) {
  if (space == VariableSpace::Shared && findQualifier(variable, "constant"))
    return "__constant__";
  if (space != VariableSpace::Managed && findQualifier(variable, "managed"))
    return "__managed__";
  if (variable.getTLSKind() != VarDecl::TLS_None)
    return "thread_local";
  if (space != VariableSpace::Managed)
    return nullptr;
  if (variable.getType()->isReferenceType())
    return "a reference";
  return variable.getType().isConstant(variable.getASTContext()) ? "const" : nullptr;
}

void checkDeclaration(const Survey &survey, const VarDecl &variable, Side side) {
  const VariableSpace space = spaceOf(variable);
  const std::optional<FunctionSpace> home = homeOf(variable);
  const SourceLocation location = variable.getLocation();
  const bool isShared = space == VariableSpace::Shared;
  if (space == VariableSpace::Host) {
    if (variable.isStaticLocal() && home == FunctionSpace::Device && !variable.isTemplated())
      checkStaticInitialization(survey, variable);
  } else if (const char *conflict = conflictOf(variable, space)) {
    survey.report(location, Diag::VariableQualifiers) << qualifierOf(space) << conflict;
  } else if (variable.isStaticDataMember()) {
    survey.report(location, Diag::VariableIsMember) << qualifierOf(space);
  } else if (variable.isLocalExternDecl()) {
    return;
  } else if (home && home != FunctionSpace::Device && side == Side::Host) {
    survey.report(location, Diag::VariableInHostFunction) << qualifierOf(space) << isShared;
  } else if (isShared) {
    checkSharedInitialization(survey, variable);
  } else if (variable.hasLocalStorage()) {
    survey.report(location, Diag::VariableIsAutomatic)
        << qualifierOf(space) << FixItHint::CreateInsertion(variable.getBeginLoc(), "static ");
  } else if (!variable.isTemplated()) {
    checkStaticInitialization(survey, variable);
  }
}

/// Whether the program gave warpSize a definition, which Frontend/Repairs.h has renamed.
bool definesWarpSize(ASTContext &context) {
  return !context.getTranslationUnitDecl()->lookup(&context.Idents.get("cu2cpp_warpSize")).empty();
}

bool isBuiltin(const Survey &survey, const VarDecl &variable) {
  return spaceOf(variable) == VariableSpace::Builtin ||
         (identifierOf(&variable) == "warpSize" && variable.getDeclContext()->isFileContext() &&
          survey.isLibrary(variable) && !definesWarpSize(survey.context()));
}

/// Whether a constant is handed to a function that may not really need its address: one that can
/// be folded, or a library's, which may take by reference what NVIDIA's takes by value.
bool mayBeFolded(const Survey &survey, const Code &code, const Stmt *consumer) {
  while (isa_and_nonnull<MemberExpr, ImplicitCastExpr>(consumer))
    consumer = code.parentOf(*consumer);
  std::vector<Call> calls;
  if (consumer)
    appendCalls(*consumer, calls);
  return !consumer || llvm::any_of(calls, [&](const Call &call) {
    return call.callee && (call.callee->isConstexpr() || survey.isLibrary(*call.callee));
  });
}

/// Whether it is a texture or surface reference, which both sides see.
bool isLegacyReference(const VarDecl &variable) {
  const auto *instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(variable.getType()->getAsCXXRecordDecl());
  return instance && llvm::is_contained(legacyTemplates(variable.getASTContext()),
                                        instance->getSpecializedTemplate());
}

void checkHostVariableInDevice(const Survey &survey, const Code &code, const Expr &name,
                               const VarDecl &variable) {
  const Access access = code.accessOf(name);
  const QualType type = variable.getType().getNonReferenceType();
  const bool isConstant = type.isConstant(survey.context()) && !type.isVolatileQualified() &&
                          (survey.isLibrary(variable) || hasConstantValue(variable));
  if (access.kind == Access::Kind::Discard || survey.isInDeadBranch(code, &name, false) ||
      isLegacyReference(variable))
    return;
  if (isConstant &&
      ((access.kind == Access::Kind::Read && !access.isElement) || survey.isLibrary(variable) ||
       !code.function || code.function->isConstexpr() ||
       (access.kind == Access::Kind::Escape && mayBeFolded(survey, code, access.consumer))))
    return;
  survey.report(name.getExprLoc(), Diag::HostVariableInDevice) << &variable << isConstant;
  if (variable.isFileVarDecl() && !variable.isStaticDataMember() && !survey.isLibrary(variable))
    survey.note(variable.getLocation(), "make it a device variable, or pass it as an argument")
        << FixItHint::CreateInsertion(variable.getBeginLoc(), "__device__ ");
  survey.noteCallers(code);
}

void checkUseOnDevice(const Survey &survey, const Code &code, const Expr &name,
                      const VarDecl &variable) {
  const VariableSpace space = spaceOf(variable);
  if (space == VariableSpace::Builtin) {
    if (isa_and_nonnull<UnaryOperator>(code.accessOf(name).consumer))
      survey.report(name.getExprLoc(), Diag::BuiltinAddress) << &variable;
  } else if (space == VariableSpace::Constant) {
    if (code.runsOnDevice && code.accessOf(name).kind == Access::Kind::Write)
      survey.report(name.getExprLoc(), Diag::ConstantElementWrite) << &variable;
  } else if (space == VariableSpace::Host && code.isCompiled &&
             (!variable.isStaticLocal() || homeOf(variable) == FunctionSpace::Host)) {
    checkHostVariableInDevice(survey, code, name, variable);
  }
}

void checkUseOnHost(const Survey &survey, const Code &code, const Expr &name,
                    const VarDecl &variable) {
  const VariableSpace space = spaceOf(variable);
  if (isBuiltin(survey, variable)) {
    if (code.function && !survey.isInDeadBranch(code, &name, true)) {
      survey.report(name.getExprLoc(), Diag::BuiltinOnHost)
          << &variable << describe(*code.function);
      survey.noteCallers(code);
    }
  } else if (space != VariableSpace::Host && space != VariableSpace::Managed &&
             !variable.hasLocalStorage() && !variable.getType().isConstant(survey.context())) {
    const Access::Kind kind = code.accessOf(name).kind;
    const int writes = kind == Access::Kind::Write;
    if ((writes || kind == Access::Kind::Read) && !survey.isInDeadBranch(code, &name, true))
      survey.report(name.getExprLoc(), Diag::DeviceVariableOnHost)
          << &variable << qualifierOf(space) << writes
          << (space == VariableSpace::Shared ? 2 : writes);
  }
}

/// nvcc treats the name of a __constant__ scalar as const, on either side.
bool assignsConstant(const Code &code, const Expr &name, const VarDecl &variable) {
  return spaceOf(variable) == VariableSpace::Constant && variable.getType()->isScalarType() &&
         code.accessOf(name).kind == Access::Kind::Write;
}

void checkUses(const Survey &survey, const Code &code, Side side) {
  for (const Stmt *node : code.nodes) {
    const VarDecl *variable = variableNamedBy(node);
    if (!variable || !variable->hasGlobalStorage() || variable->isInvalidDecl())
      continue;
    const Expr &name = *cast<Expr>(node);
    if (assignsConstant(code, name, *variable))
      survey.report(name.getExprLoc(), Diag::ConstantWrite) << variable;
    else if (side == Side::Device && code.space != FunctionSpace::Host && !code.isPattern)
      checkUseOnDevice(survey, code, name, *variable);
    else if (side == Side::Host && code.runsOnHost)
      checkUseOnHost(survey, code, name, *variable);
  }
}

void checkConstantSize(const Survey &survey) {
  uint64_t bytes = 0;
  for (const NamedDecl *declaration : survey.declarations()) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || spaceOf(*variable) != VariableSpace::Constant || variable->isTemplated() ||
        !variable->isThisDeclarationADefinition() ||
        !(variable->isUsed() || variable->isExternallyVisible()))
      continue;
    bytes += bytesOf(*variable);
    if (bytes > kMaxConstantBytes) {
      survey.report(variable->getLocation(), Diag::ConstantSize)
          << variable << bytes << kMaxConstantBytes;
      return;
    }
  }
}

/// The static __shared__ variables that the kernel and its callees read: nvcc drops the others.
llvm::SetVector<const VarDecl *> sharedVariablesOf(const Survey &survey, const Code &kernel) {
  llvm::SetVector<const VarDecl *> variables;
  llvm::SetVector<const Code *> reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    const Code &code = *reached[i];
    for (const Stmt *node : code.nodes)
      if (const VarDecl *variable = variableNamedBy(node);
          variable && spaceOf(*variable) == VariableSpace::Shared &&
          !variable->hasExternalStorage() && !variables.contains(variable) &&
          code.accessOf(*cast<Expr>(node)).kind != Access::Kind::Write &&
          !survey.isInDeadBranch(code, node, true))
        variables.insert(variable);
    for (const CallSite &call : code.calls)
      if (const Code *callee = survey.codeOf(call.callee);
          callee && call.kind == Call::Kind::Direct && !reached.contains(callee) &&
          !survey.isInDeadBranch(code, call.node, true))
        reached.insert(callee);
  }
  return variables;
}

void checkSharedSize(const Survey &survey, const Code &kernel) {
  const llvm::SetVector<const VarDecl *> variables = sharedVariablesOf(survey, kernel);
  uint64_t bytes = 0;
  for (const VarDecl *variable : variables)
    bytes += bytesOf(*variable);
  if (bytes <= kMaxSharedBytes)
    return;
  survey.report(kernel.function->getLocation(), Diag::SharedSize)
      << describe(*kernel.function) << bytes << kMaxSharedBytes;
  for (const VarDecl *variable : variables)
    survey.note(variable->getLocation(), "'" + variable->getNameAsString() + "' takes " +
                                             std::to_string(bytesOf(*variable)) + " bytes");
  if (kernel.isInstance)
    survey.note(kernel.function->getPointOfInstantiation(), "the kernel is instantiated here");
}

} // namespace

void checkVariables(const Survey &survey, Side side) {
  for (const NamedDecl *declaration : survey.declarations())
    if (const auto *variable = dyn_cast<VarDecl>(declaration))
      checkDeclaration(survey, *variable, side);
  for (const Code &code : survey.code()) {
    checkUses(survey, code, side);
    if (side == Side::Device && code.space == FunctionSpace::Kernel && !code.isPattern)
      checkSharedSize(survey, code);
  }
  if (side == Side::Device)
    checkConstantSize(survey);
}

} // namespace cu2cpp
