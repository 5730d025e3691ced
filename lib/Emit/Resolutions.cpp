#include "Emit/Resolutions.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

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

/// The types that decide what `node` resolves to.
std::vector<QualType> operandTypesOf(const Expr &node) {
  std::vector<QualType> types;
  for (const Expr *argument : argumentsOf(node))
    types.push_back(argument->getType());
  if (const auto *trait = dyn_cast<TypeTraitExpr>(&node)) {
    for (const TypeSourceInfo *argument : trait->getArgs())
      types.push_back(argument->getType());
  } else if (const auto *use = dyn_cast<ConceptSpecializationExpr>(&node)) {
    for (const TemplateArgument &argument : use->getTemplateArguments())
      if (argument.getKind() == TemplateArgument::Type)
        types.push_back(argument.getAsType());
  } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&node)) {
    types.push_back(deletion->getDestroyedType());
  } else if (isa<CXXNewExpr, InitListExpr>(node)) {
    types.push_back(node.getType());
  } else if (overloadableOperator(node) != OO_None) {
    const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&node);
    SmallVector<const Stmt *> operands(node.children());
    if (rewritten)
      operands = {rewritten->getLHS(), rewritten->getRHS()};
    for (const Stmt *operand : operands)
      if (const QualType type = cast<Expr>(operand)->IgnoreUnlessSpelledInSource()->getType();
          type->getAsTagDecl())
        types.push_back(type);
  }
  return types;
}

/// The head of the template that `decl` was made from, which tells it from its rivals.
std::string patternOf(const NamedDecl &decl) {
  const Decl *pattern = nullptr;
  if (const auto *variable = dyn_cast<VarTemplateSpecializationDecl>(&decl))
    pattern = variable->getTemplateInstantiationPattern();
  else if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&decl))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    pattern = function->getPrimaryTemplate();
  if (!pattern)
    return "";
  PrintingPolicy policy = decl.getASTContext().getPrintingPolicy();
  policy.TerseOutput = policy.PolishForDeclaration = true;
  std::string head = " from ";
  llvm::raw_string_ostream stream(head);
  pattern->print(stream, policy);
  return head;
}

/// Follows declarations to all that they use, in the system's headers too.
class Resolver : public RecursiveASTVisitor<Resolver> {
public:
  Resolver(View view, std::optional<Side> side) : log_(view.log), side_(side) {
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

  std::vector<Resolution> resolutions;

  // NOLINTBEGIN(readability-identifier-naming): the base class chooses these names.
  static bool shouldVisitImplicitCode() { return true; }

  /// The body of a lambda or a local class is followed from its calls, which may be on one side.
  bool TraverseLambdaExpr(LambdaExpr *lambda) {
    return llvm::all_of(lambda->capture_inits(), [&](Expr *one) { return TraverseStmt(one); });
  }
  static bool TraverseCXXRecordDecl(CXXRecordDecl * /*local*/) { return true; }
  /// An assertion gives no code a meaning.
  static bool TraverseStaticAssertDecl(StaticAssertDecl * /*assertion*/) { return true; }

  bool VisitExpr(const Expr *node) {
    if (node->isInstantiationDependent())
      return true;
    moveTo(node->getExprLoc());
    const NamedDecl *target = targetOf(*node);
    std::string meaning = target ? portableName(*target) : "";
    if (target && isa<CallExpr, CXXConstructExpr>(node))
      meaning += patternOf(*target);
    for (const QualType type : operandTypesOf(*node))
      meaning += ',' + canonicalName(type);
    if (isa<TypeTraitExpr, ConceptSpecializationExpr, RequiresExpr, CXXNoexceptExpr>(node)) {
      bool holds = false;
      node->EvaluateAsBooleanCondition(holds, owner_->getASTContext());
      meaning += holds ? " true" : " false";
    }
    // A requirement that failed no longer shows its types.
    if (isa<RequiresExpr, CXXNoexceptExpr>(node))
      meaning += ' ' + ownerName_ + ' ' + spellingOf(*node);
    if (!meaning.empty())
      record(node->getExprLoc(), node->getStmtClassName(), meaning, node, target);
    follow(target);
    follow(node->getType().isNull() ? nullptr : node->getType()->getAsTagDecl());
    return true;
  }

  bool VisitDecompositionDecl(const DecompositionDecl *variable) {
    const bool isTuple = llvm::any_of(variable->bindings(), [](const BindingDecl *binding) {
      return binding->getHoldingVar() != nullptr;
    });
    moveTo(variable->getLocation());
    record(variable->getLocation(), "bindings",
           canonicalName(variable->getType()) + (isTuple ? " as a tuple" : ""), nullptr, variable);
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc written) {
    const TemplateSpecializationType &type = *written.getTypePtr();
    if (type.isInstantiationDependentType())
      return true;
    moveTo(written.getBeginLoc());
    record(written.getBeginLoc(), "type", canonicalName(written.getType()), nullptr,
           type.getAsTagDecl());
    return true;
  }

  bool VisitType(const Type *type) {
    if (const auto *alias = dyn_cast<TypedefType>(type))
      follow(alias->getDecl());
    if (const auto *name = dyn_cast<UsingType>(type))
      TraverseType(name->desugar());
    if (const auto *alias = dyn_cast<TemplateSpecializationType>(type);
        alias && alias->isTypeAlias())
      TraverseType(alias->getAliasedType());
    follow(type->getAsTagDecl());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

private:
  /// A function for both sides is followed from its callers, unless another file may call it.
  bool startsCodeOfSide(const FunctionDecl &function) const {
    if (spaceOf(function) == FunctionSpace::HostDevice)
      return function.isExternallyVisible() && !function.isInlined() &&
             !function.isTemplateInstantiation();
    return isDeviceOnly(spaceOf(function)) == (side_ == Side::Device);
  }

  /// A constant is followed from its uses, on either side.
  bool startsCodeOfSide(const VarDecl &variable) const {
    if (spaceOf(variable) != VariableSpace::Host)
      return side_ == Side::Device;
    return side_ == Side::Host && !variable.isConstexpr();
  }

  std::string spellingOf(const Expr &node) const {
    std::string text;
    llvm::raw_string_ostream stream(text);
    node.printPretty(stream, nullptr, owner_->getASTContext().getPrintingPolicy());
    return text;
  }

  void moveTo(SourceLocation location) {
    if (log_.indexOf(location))
      use_ = location;
  }

  void record(SourceLocation location, const char *kind, std::string meaning, const Expr *node,
              const NamedDecl *target) {
    const SourceManager &sources = *log_.sources;
    std::string place = ownerName_ + ' ' + kind;
    for (const SourceLocation one :
         {sources.getExpansionLoc(location), sources.getSpellingLoc(location)})
      if (const StringRef file = sources.getFilename(one); !file.empty())
        place += ' ' + file.str() + ':' + std::to_string(sources.getFileOffset(one));
    resolutions.push_back({std::move(place), std::move(meaning), node, target, owner_, use_});
  }

  void follow(const NamedDecl *decl) {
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
    owner_ = &decl;
    ownerName_ = portableName(decl);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod()))
      ownerName_ += " in " + fullName(*function);
    if (isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(decl))
      record({}, "pattern", ownerName_ + patternOf(decl), nullptr, &decl);
    if (const auto *record = dyn_cast<CXXRecordDecl>(&decl)) {
      traverseClass(*record);
    } else if (variable) {
      TraverseType(variable->getType());
      if (const TypeSourceInfo *written = variable->getTypeSourceInfo())
        TraverseTypeLoc(written->getTypeLoc());
      TraverseStmt(const_cast<Expr *>(variable->getAnyInitializer()));
    } else if (const auto *method = dyn_cast<CXXMethodDecl>(&decl);
               method && method->getParent()->isLambda()) {
      TraverseStmt(method->getBody());
    } else {
      TraverseDecl(&decl);
    }
  }

  /// Takes the parts of a class that matter without being named.
  void traverseClass(const CXXRecordDecl &record) {
    if (!record.hasDefinition())
      return;
    for (const CXXBaseSpecifier &base : record.bases())
      TraverseTypeLoc(base.getTypeSourceInfo()->getTypeLoc());
    for (const FieldDecl *field : record.fields())
      follow(field);
    for (const CXXMethodDecl *method : record.methods())
      if (method->isVirtual() || isa<CXXDestructorDecl>(method))
        follow(method);
  }

  const SourceLog &log_;
  std::optional<Side> side_;
  llvm::DenseSet<const Decl *> seen_;
  std::vector<std::pair<const NamedDecl *, SourceLocation>> pending_;
  const NamedDecl *owner_ = nullptr;
  std::string ownerName_;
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

std::vector<const Expr *> argumentsOf(const Expr &node) {
  std::vector<const Expr *> arguments;
  if (const auto *call = dyn_cast<CallExpr>(&node))
    llvm::append_range(arguments, call->arguments());
  else if (const auto *construction = dyn_cast<CXXConstructExpr>(&node))
    llvm::append_range(arguments, construction->arguments());
  // The object of a member operator has no parameter.
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&node);
      call && isa_and_nonnull<CXXMethodDecl>(call->getDirectCallee()))
    arguments.erase(arguments.begin());
  std::erase_if(arguments, [](const Expr *one) { return isa<CXXDefaultArgExpr>(one); });
  for (const Expr *&argument : arguments)
    argument = argument->IgnoreUnlessSpelledInSource();
  return arguments;
}

OverloadedOperatorKind overloadableOperator(const Expr &node) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&node))
    return UnaryOperator::getOverloadedOperator(unary->getOpcode());
  if (const auto *binary = dyn_cast<BinaryOperator>(&node))
    return BinaryOperator::getOverloadedOperator(binary->getOpcode());
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&node))
    return BinaryOperator::getOverloadedOperator(rewritten->getOpcode());
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&node))
    return allocation->isArray() ? OO_Array_New : OO_New;
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&node))
    return deletion->isArrayForm() ? OO_Array_Delete : OO_Delete;
  return isa<ArraySubscriptExpr>(node) ? OO_Subscript : OO_None;
}

std::vector<Resolution> resolutionsIn(View view, std::optional<Side> side) {
  return std::move(Resolver(view, side).resolutions);
}

} // namespace cu2cpp
