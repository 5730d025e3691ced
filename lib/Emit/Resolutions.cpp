#include "Emit/Resolutions.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::string canonicalName(QualType type) {
  return type.isNull() ? "" : type.getCanonicalType().getAsString();
}

const NamedDecl *targetOf(const Expr &node) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&node))
    return name->getDecl();
  if (const auto *member = dyn_cast<MemberExpr>(&node))
    return member->getMemberDecl();
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&node))
    return construction->getConstructor();
  if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node))
    return inherited->getConstructor();
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&node))
    return allocation->getOperatorNew();
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&node))
    return deletion->getOperatorDelete();
  const auto *call = dyn_cast<CallExpr>(&node);
  return call ? call->getDirectCallee() : nullptr;
}

/// A lambda or an unnamed class is named by its place, as in `(lambda at a.cu:3:9)`. Merging keeps
/// only the line.
std::string withoutColumns(StringRef name) {
  std::string result;
  for (size_t end = 0; (end = name.find(')')) != StringRef::npos; name = name.drop_front(end + 1)) {
    const StringRef part = name.take_front(end), rest = part.rtrim("0123456789");
    result += (rest.ends_with(":") ? rest : part).str() + ')';
  }
  return result + name.str();
}

/// What tells the template that `decl` was made from, or its specialisation, from their rivals.
std::string patternOf(const NamedDecl &decl) {
  const ASTContext &context = decl.getASTContext();
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.TerseOutput = policy.PolishForDeclaration = policy.SuppressInitializers = true;
  std::string head = " from ";
  llvm::raw_string_ostream stream(head);
  const Decl *pattern = nullptr;
  if (const auto *variable = dyn_cast<VarTemplateSpecializationDecl>(&decl)) {
    pattern = variable->getTemplateInstantiationPattern();
  } else if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&decl)) {
    pattern = record->getTemplateInstantiationPattern();
  } else if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    // The views may give one function different specifiers, such as `inline`, so those stay out.
    if (function->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      stream << "a specialisation ";
    if (const FunctionTemplateDecl *generic = function->getPrimaryTemplate()) {
      generic->getTemplateParameters()->print(stream, context, policy);
      stream << canonicalName(generic->getTemplatedDecl()->getType());
    }
    if (const Expr *clause = requiresClauseOf(*function))
      clause->printPretty(stream, nullptr, policy);
  }
  if (pattern)
    pattern->print(stream, policy);
  return head;
}

/// Clang instantiates and defines on demand, so one parse may have what another never needed.
bool isDefined(const NamedDecl &decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return function->hasBody();
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    return !isa<ParmVarDecl>(variable) && variable->getAnyInitializer();
  const auto *record = dyn_cast<CXXRecordDecl>(&decl);
  return record ? record->hasDefinition() : isa<EnumConstantDecl>(decl);
}

/// The operator that a pointer to a lambda calls. Clang leaves the body of `invoker` empty.
const FunctionDecl *callOperatorOf(const CXXMethodDecl &invoker) {
  const CXXMethodDecl *call = invoker.getParent()->getLambdaCallOperator();
  const TemplateArgumentList *arguments = invoker.getTemplateSpecializationArgs();
  void *position = nullptr;
  return arguments ? call->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(),
                                                                              position)
                   : call;
}

/// Follows declarations to all that they use, in the system's headers too.
class Resolver : public RecursiveASTVisitor<Resolver> {
public:
  Resolver(View view, std::optional<Side> side, const llvm::StringSet<> &literals)
      : log_(view.log), side_(side), literals_(literals) {
    for (const auto &[start, function] : view.inventory.functions)
      for (const FunctionDecl *instance : function.instances)
        if (!side || startsCodeOfSide(*instance))
          follow(instance);
    for (const Decl *decl : view.inventory.declarations)
      if (const auto *variable = dyn_cast<VarDecl>(decl);
          variable && (!side || startsCodeOfSide(*variable)))
        follow(variable);
    for (size_t i = 0; i < pending_.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
      use_ = pending_[i].second;
      traverse(*const_cast<NamedDecl *>(pending_[i].first));
    }
  }

  Definitions definitions;

  // NOLINTBEGIN(readability-identifier-naming): the base class chooses these names.
  static bool shouldVisitImplicitCode() { return true; }

  /// The body of a lambda or a local class is followed from its calls, which may be on one side.
  bool TraverseLambdaExpr(LambdaExpr *lambda) {
    return llvm::all_of(lambda->capture_inits(), [&](Expr *one) { return TraverseStmt(one); });
  }
  static bool TraverseCXXRecordDecl(CXXRecordDecl * /*local*/) { return true; }
  /// An assertion gives no code a meaning.
  static bool TraverseStaticAssertDecl(StaticAssertDecl * /*assertion*/) { return true; }

  /// A literal takes the place of the qualifier too, as in `Config::kTile`. That of an enumeration
  /// is a cast, so such a name and such a cast both record only the type.
  bool TraverseDeclRefExpr(DeclRefExpr *name) {
    if (!isLiteral(*name->getDecl()))
      return RecursiveASTVisitor::TraverseDeclRefExpr(name);
    recordIfEnumeration(*name);
    return true;
  }
  bool TraverseCXXStaticCastExpr(CXXStaticCastExpr *cast) {
    return recordIfEnumeration(*cast) ? TraverseStmt(cast->getSubExpr())
                                      : RecursiveASTVisitor::TraverseCXXStaticCastExpr(cast);
  }

  bool VisitExpr(const Expr *node) {
    const NamedDecl *target = targetOf(*node);
    if (node->isInstantiationDependent() || (target && isLiteral(*target)))
      return true;
    moveTo(node->getExprLoc());
    if (target)
      record(portableName(*target) + (isa<FunctionDecl>(target) ? patternOf(*target) : "") + ' ' +
             canonicalName(node->getType()));
    if (isa<TypeTraitExpr, ConceptSpecializationExpr, RequiresExpr, CXXNoexceptExpr>(node)) {
      bool holds = false;
      node->EvaluateAsBooleanCondition(holds, owner_->getASTContext());
      record(holds ? "true" : "false");
    }
    follow(target);
    follow(node->getType());
    return true;
  }

  bool VisitBindingDecl(const BindingDecl *binding) {
    // It has such a variable if it calls `get`, as for a tuple.
    VarDecl *holder = binding->getHoldingVar();
    return !holder || TraverseStmt(holder->getInit());
  }

  bool VisitTypeLoc(TypeLoc written) {
    const QualType type = written.getType();
    // Other types are made of these, or are what a literal is cast to.
    if (type->isInstantiationDependentType() ||
        !isa<TypedefType, UsingType, TemplateSpecializationType, RecordType>(type))
      return true;
    moveTo(written.getBeginLoc());
    record(canonicalName(type));
    follow(type);
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

private:
  /// A function for both sides is followed from its callers, unless another file may call it.
  bool startsCodeOfSide(const FunctionDecl &function) const {
    const FunctionSpace space = spaceOf(function);
    const bool isExported = function.isExternallyVisible() && !function.isInlined() &&
                            !function.isTemplateInstantiation();
    if (space == FunctionSpace::HostDevice)
      return isExported;
    return isDeviceOnly(space) == (side_ == Side::Device) &&
           (isExported || function.isUsed() || space == FunctionSpace::Kernel);
  }

  /// A constant is followed from its uses, on either side.
  bool startsCodeOfSide(const VarDecl &variable) const {
    if (spaceOf(variable) != VariableSpace::Host)
      return side_ == Side::Device;
    return side_ == Side::Host && !variable.isConstexpr();
  }

  bool isLiteral(const NamedDecl &decl) const {
    // The literal of an infinite constant is a call.
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      return function->getBuiltinID() == Builtin::BI__builtin_inf ||
             function->getBuiltinID() == Builtin::BI__builtin_inff;
    return isa<VarDecl, EnumConstantDecl>(decl) && literals_.contains(portableName(decl));
  }

  void moveTo(SourceLocation location) {
    if (log_.indexOf(location))
      use_ = location;
  }

  void record(StringRef meaning) {
    definitions.back().meanings.push_back(withoutColumns(meaning));
    definitions.back().uses.push_back(use_);
  }

  bool recordIfEnumeration(const Expr &value) {
    if (value.isTypeDependent() || !value.getType()->isEnumeralType())
      return false;
    moveTo(value.getExprLoc());
    record(canonicalName(value.getType().getUnqualifiedType()));
    return true;
  }

  void follow(QualType type) {
    if (!type.isNull())
      follow(type->getBaseElementTypeUnsafe()->getAsTagDecl());
  }

  void follow(const NamedDecl *decl) {
    if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(decl);
        method && method->isLambdaStaticInvoker())
      decl = callOperatorOf(*method);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl)) {
      if (side_ == Side::Host && isDeviceOnly(spaceOf(*function)) && !function->isConstexpr())
        return;
      decl = function->getDefinition() ? function->getDefinition() : function;
    }
    if (!decl || decl->isTemplated() || !seen_.insert(decl).second)
      return;
    pending_.emplace_back(decl, use_.isValid() ? use_ : decl->getLocation());
    follow(dyn_cast<TagDecl>(decl->getDeclContext()));
  }

  void traverse(NamedDecl &decl) {
    // Only a constant can matter apart from its function, to a lambda on the other side.
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (variable && variable->isLocalVarDeclOrParm() && !variable->getType().isConstQualified())
      return;
    if (!isDefined(decl) && !decl.isInvalidDecl())
      return;
    owner_ = &decl;
    std::string name = portableName(decl);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod()))
      name += " in " + fullName(*function);
    definitions.push_back({withoutColumns(name), {}, {}});
    if (decl.isInvalidDecl())
      return record("an error");
    record(patternOf(decl));
    if (const auto *type = dyn_cast<CXXRecordDecl>(&decl)) {
      traverseClass(*type->getDefinition());
    } else if (variable) {
      record(canonicalName(variable->getType()));
      TraverseStmt(const_cast<Expr *>(variable->getAnyInitializer()));
    } else if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&decl)) {
      record(llvm::toString(enumerator->getInitVal(), 10));
    } else {
      // The name holds the function's type, and each call holds its default arguments.
      if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
        for (CXXCtorInitializer *initializer : constructor->inits())
          TraverseStmt(initializer->getInit());
      TraverseStmt(decl.getBody());
    }
  }

  /// Takes the parts of a class that matter without being named.
  void traverseClass(const CXXRecordDecl &type) {
    const ASTRecordLayout &layout = type.getASTContext().getASTRecordLayout(&type);
    record(std::to_string(layout.getSize().getQuantity()) + " aligned to " +
           std::to_string(layout.getAlignment().getQuantity()));
    for (const CXXBaseSpecifier &base : type.bases()) {
      record(canonicalName(base.getType()));
      follow(base.getType());
    }
    for (const FieldDecl *field : type.fields()) {
      record(canonicalName(field->getType()));
      follow(field->getType());
      TraverseStmt(field->getBitWidth());
    }
    for (const CXXMethodDecl *method : type.methods()) {
      const bool isHosts = method->isUserProvided() && spaceOf(*method) == FunctionSpace::Host;
      if ((method->isVirtual() || isa<CXXDestructorDecl>(method)) &&
          !(isHosts && side_ == Side::Device))
        follow(method);
    }
  }

  const SourceLog &log_;
  std::optional<Side> side_;
  const llvm::StringSet<> &literals_;
  llvm::DenseSet<const Decl *> seen_;
  std::vector<std::pair<const NamedDecl *, SourceLocation>> pending_;
  const NamedDecl *owner_ = nullptr;
  SourceLocation use_;
};

} // namespace

std::string portableName(const NamedDecl &decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return fullName(*function);
  std::string name;
  llvm::raw_string_ostream stream(name);
  decl.getNameForDiagnostic(stream, decl.getASTContext().getPrintingPolicy(), true);
  return name;
}

const Expr *requiresClauseOf(const FunctionDecl &function) {
#if LLVM_VERSION_MAJOR >= 21
  return function.getTrailingRequiresClause().ConstraintExpr;
#else
  return function.getTrailingRequiresClause();
#endif
}

Definitions definitionsIn(View view, std::optional<Side> side, const llvm::StringSet<> &literals) {
  return std::move(Resolver(view, side, literals).definitions);
}

} // namespace cu2cpp
