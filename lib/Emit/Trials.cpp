// A trial that failed has left nothing in the tree, so this reads the templates that competed, and
// those that they name.
#include "Emit/Trials.h"

#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Whether the answer depends on constructors, conversions or assignments.
bool triesOverloads(const TypeTraitExpr &trait) {
  const StringRef name = getTraitSpelling(trait.getTrait());
  // Differences.cpp marks a class whose default or copying members differ.
  const bool hasOneType = llvm::all_of(trait.getArgs(), [&](const TypeSourceInfo *one) {
    return valueType(one->getType()) == valueType(trait.getArg(0)->getType());
  });
  return name.contains("aggregate") ||
         (!hasOneType && (name.contains("convertible") || name.contains("constructible") ||
                          name.contains("assignable")));
}

/// A traversal stops, and gives false, at the first trial.
class TrialFinder : public RecursiveASTVisitor<TrialFinder> {
public:
  explicit TrialFinder(StringRef name) : name_(name) {}

  bool decided(const NamedDecl &decl) {
    if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&decl))
      return !traverseHeads(*record->getSpecializedTemplate());
    if (const auto *variable = dyn_cast<VarTemplateSpecializationDecl>(&decl))
      return !traverseHeads(*variable->getSpecializedTemplate());
    if (!isa<FunctionDecl>(decl))
      return false;
    return llvm::any_of(decl.getDeclContext()->getRedeclContext()->lookup(decl.getDeclName()),
                        [&](NamedDecl *rival) { return !traverseHeads(*rival); });
  }

  // NOLINTBEGIN(readability-identifier-naming): the base class chooses these names.
  bool VisitExpr(const Expr *node) const {
    if (!name_.empty())
      return true;
    if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(node))
      return size->isArgumentType();
    if (const auto *trait = dyn_cast<TypeTraitExpr>(node))
      return !triesOverloads(*trait);
    return !isa<RequiresExpr, CXXNoexceptExpr>(node);
  }
  bool VisitDecltypeType(const DecltypeType *type) const {
    return !name_.empty() || !type->isInstantiationDependentType();
  }
  bool VisitDependentNameType(const DependentNameType *type) const {
    return !isSought(type->getIdentifier());
  }
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *member) const {
    return !isSought(member->getMember());
  }
  bool VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr *name) const {
    return !isSought(name->getDeclName());
  }
  bool VisitOverloadExpr(const OverloadExpr *name) {
    return !isSought(name->getName()) &&
           llvm::all_of(name->decls(), [&](NamedDecl *one) { return traverseTemplate(one); });
  }
  bool VisitConceptReference(const ConceptReference *use) {
    return traverseTemplate(use->getNamedConcept());
  }
  bool VisitTemplateSpecializationType(const TemplateSpecializationType *type) {
    return traverseTemplate(type->getTemplateName().getAsTemplateDecl());
  }
  /// A library may keep its trials in an empty base that is no template.
  bool VisitRecordType(const RecordType *type) {
    CXXRecordDecl *record = type->getAsCXXRecordDecl();
    return !record->hasDefinition() || !record->isEmpty() || traverseOnce(record);
  }
  static bool TraverseStaticAssertDecl(StaticAssertDecl * /*assertion*/) { return true; }
  // NOLINTEND(readability-identifier-naming)

private:
  bool isSought(DeclarationName name) const { return name.getAsString() == name_; }

  bool traverseOnce(Decl *decl) { return !seen_.insert(decl).second || TraverseDecl(decl); }

  static std::vector<NamedDecl *> partialsOf(NamedDecl &generic) {
    SmallVector<ClassTemplatePartialSpecializationDecl *> classes;
    SmallVector<VarTemplatePartialSpecializationDecl *> variables;
    if (auto *record = dyn_cast<ClassTemplateDecl>(&generic))
      record->getPartialSpecializations(classes);
    if (auto *variable = dyn_cast<VarTemplateDecl>(&generic))
      variable->getPartialSpecializations(variables);
    std::vector<NamedDecl *> partials(classes.begin(), classes.end());
    llvm::append_range(partials, variables);
    return partials;
  }

  bool traverseTemplate(NamedDecl *decl) {
    if (!isa_and_nonnull<TemplateDecl>(decl))
      return true;
    auto *record = dyn_cast<ClassTemplateDecl>(decl);
    CXXRecordDecl *definition = record ? record->getTemplatedDecl()->getDefinition() : nullptr;
    return traverseOnce(decl) && (!definition || traverseOnce(definition)) &&
           llvm::all_of(partialsOf(*decl), [&](NamedDecl *one) { return traverseOnce(one); });
  }

  bool traverseParameters(const TemplateParameterList &parameters) {
    return llvm::all_of(
               parameters,
               [&](const NamedDecl *one) { return TraverseDecl(const_cast<NamedDecl *>(one)); }) &&
           TraverseStmt(const_cast<Expr *>(parameters.getRequiresClause()));
  }

  template <class Partial> bool traversePartialHead(const Partial *partial) {
    return !partial ||
           (traverseParameters(*partial->getTemplateParameters()) &&
            llvm::all_of(partial->getTemplateArgsAsWritten()->arguments(),
                         [&](const auto &one) { return TraverseTemplateArgumentLoc(one); }));
  }

  /// The parts of a template that take part in choosing it.
  bool traverseHeads(NamedDecl &decl) {
    if (const auto *generic = dyn_cast<TemplateDecl>(&decl);
        generic && !traverseParameters(*generic->getTemplateParameters()))
      return false;
    if (const FunctionDecl *function = decl.getAsFunction())
      return TraverseType(function->getReturnType()) &&
             llvm::all_of(function->parameters(),
                          [&](const ParmVarDecl *one) { return TraverseType(one->getType()); }) &&
             TraverseStmt(const_cast<Expr *>(requiresClauseOf(*function)));
    return llvm::all_of(partialsOf(decl), [&](const NamedDecl *one) {
      return traversePartialHead(dyn_cast<ClassTemplatePartialSpecializationDecl>(one)) &&
             traversePartialHead(dyn_cast<VarTemplatePartialSpecializationDecl>(one));
    });
  }

  StringRef name_;
  llvm::DenseSet<const Decl *> seen_;
};

} // namespace

QualType valueType(QualType type) {
  return type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

const Expr *requiresClauseOf(const FunctionDecl &function) {
#if LLVM_VERSION_MAJOR >= 21
  return function.getTrailingRequiresClause().ConstraintExpr;
#else
  return function.getTrailingRequiresClause();
#endif
}

bool wasChosenByTrial(const NamedDecl &decl, StringRef name) {
  return TrialFinder(name).decided(decl);
}

bool holdsTrial(const Expr &node, StringRef name) {
  return !TrialFinder(name).TraverseStmt(const_cast<Expr *>(&node));
}

} // namespace cu2cpp
