#include "Lift/Copies.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

#include <set>

using namespace clang;

namespace cu2cpp {
namespace {

/// Whether an overload other than the trivial one could be chosen for a copy that we write, or
/// none.
bool divertsCopies(const CXXRecordDecl &record, DeclarationName name) {
  return llvm::any_of(record.lookup(name), [&](const NamedDecl *one) {
    const FunctionDecl *function = one->getAsFunction();
    if (!function || function->getNumParams() == 0 || function->getMinRequiredArguments() > 1)
      return false;
    const QualType parameter = function->getParamDecl(0)->getType().getNonPackExpansionType();
    const QualType target = parameter.getNonReferenceType();
    if (isa<FunctionTemplateDecl>(one))
      return parameter->isReferenceType() && !target.isConstQualified() &&
             (parameter->isLValueReferenceType() || target->isTemplateTypeParmType());
    const auto *constructor = dyn_cast<CXXConstructorDecl>(function);
    return target->getAsCXXRecordDecl() == &record && !target.isVolatileQualified() &&
           parameter->isLValueReferenceType() &&
           (function->isDeleted() || function->getAccess() != AS_public ||
            (constructor && constructor->isExplicit()));
  });
}

/// The field that `source` names in the object that `isOwner` accepts; else null.
template <class Test> const ValueDecl *fieldNamed(const Expr *source, const Test &isOwner) {
  const auto *access = dyn_cast<MemberExpr>(source->IgnoreParenImpCasts());
  return access && isOwner(access->getBase()->IgnoreParenImpCasts()) ? access->getMemberDecl()
                                                                     : nullptr;
}

/// Whether those of the class's own constructors or assignments that take one of its objects all
/// copy its members, and one of them takes it as const.
template <class Test> bool ownCopiesArePlain(const CXXRecordDecl &record, const Test &copies) {
  bool takesConst = false;
  for (const CXXMethodDecl *method : record.methods()) {
    if (!copies(*method) || (method->isImplicit() && method->isDeleted()))
      continue;
    if (method->isDeleted() || !copiesMembers(*method))
      return false;
    takesConst =
        takesConst || method->getParamDecl(0)->getType().getNonReferenceType().isConstQualified();
  }
  return takesConst;
}

} // namespace

bool copiesMembers(const CXXMethodDecl &method) {
  const CXXRecordDecl &record = *method.getParent();
  const bool constructs = isa<CXXConstructorDecl>(method);
  if (method.isTrivial())
    return true;
  if (record.getNumBases() > 0 || record.isPolymorphic() || record.isUnion())
    return false;
  if (method.isDefaulted())
    return llvm::all_of(record.fields(), [&](const FieldDecl *field) {
      const CXXRecordDecl *inner =
          field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      return !inner || (constructs ? isCopyable(*inner) : isAssignable(*inner));
    });
  const FunctionDecl *definition = nullptr;
  const auto *body = dyn_cast_or_null<CompoundStmt>(method.getBody(definition));
  if (!body || definition->getNumParams() != 1)
    return false;
  const auto isOriginal = [&](const Expr *owner) {
    return isa<DeclRefExpr>(owner) &&
           cast<DeclRefExpr>(owner)->getDecl() == definition->getParamDecl(0);
  };
  const auto isThis = [](const Expr *owner) { return isa<CXXThisExpr>(owner); };
  std::set<const ValueDecl *> copied;
  const auto copy = [&](const ValueDecl *field, const Expr *source) {
    return field && field->getType()->isScalarType() && field == fieldNamed(source, isOriginal) &&
           copied.insert(field).second;
  };
  if (constructs && !llvm::all_of(cast<CXXConstructorDecl>(definition)->inits(),
                                  [&](const CXXCtorInitializer *one) {
                                    return copy(one->getMember(), one->getInit());
                                  }))
    return false;
  for (const Stmt *stmt : body->body()) {
    const auto *store = dyn_cast<BinaryOperator>(stmt);
    const auto *exit = dyn_cast<ReturnStmt>(stmt);
    if (exit && stmt == body->body_back() &&
        (!exit->getRetValue() || !exit->getRetValue()->HasSideEffects(record.getASTContext())))
      break;
    if (!store || store->getOpcode() != BO_Assign ||
        !copy(fieldNamed(store->getLHS(), isThis), store->getRHS()))
      return false;
  }
  return std::ssize(copied) == std::distance(record.field_begin(), record.field_end());
}

bool isCopyable(const CXXRecordDecl &record) {
  ASTContext &ast = record.getASTContext();
  if (!record.hasTrivialDestructor() ||
      divertsCopies(record, ast.DeclarationNames.getCXXConstructorName(
                                ast.getCanonicalType(ast.getRecordType(&record)))))
    return false;
  if (record.hasNonTrivialCopyConstructor())
    return ownCopiesArePlain(record, [](const CXXMethodDecl &one) {
      return isa<CXXConstructorDecl>(one) &&
             cast<CXXConstructorDecl>(one).isCopyOrMoveConstructor();
    });
  return record.hasUserDeclaredCopyConstructor() ||
         (!record.hasUserDeclaredMoveOperation() && record.hasSimpleCopyConstructor());
}

bool isAssignable(const CXXRecordDecl &record) {
  if (divertsCopies(record, record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Equal)) ||
      (record.hasNonTrivialMoveConstructor() && !record.hasNonTrivialCopyConstructor()))
    return false;
  // A temporary would be given to this one.
  if (llvm::any_of(record.methods(), [](const CXXMethodDecl *one) {
        return one->isMoveAssignmentOperator() &&
               (one->isDeletedAsWritten() || one->getAccess() != AS_public);
      }))
    return false;
  if (record.hasNonTrivialCopyAssignment() || record.hasNonTrivialMoveAssignment())
    return ownCopiesArePlain(record, [](const CXXMethodDecl &one) {
      return one.isCopyAssignmentOperator() || one.isMoveAssignmentOperator();
    });
  return record.hasUserDeclaredCopyAssignment() ||
         (!record.hasUserDeclaredMoveOperation() && record.hasSimpleCopyAssignment());
}

bool startsUnset(const CXXRecordDecl &record) {
  // A part that cannot deletes the constructor, which Clang may not have declared yet.
  const auto canStartUnset = [](QualType part) {
    const CXXRecordDecl *inner = part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return !inner || startsUnset(*inner);
  };
  return record.hasTrivialDefaultConstructor() && !record.hasNonTrivialDefaultConstructor() &&
         llvm::none_of(record.ctors(),
                       [](const CXXConstructorDecl *one) {
                         return one->isDefaultConstructor() &&
                                (one->isDeleted() || one->getAccess() != AS_public);
                       }) &&
         llvm::all_of(record.fields(),
                      [&](const FieldDecl *one) { return canStartUnset(one->getType()); }) &&
         llvm::all_of(record.bases(),
                      [&](const CXXBaseSpecifier &one) { return canStartUnset(one.getType()); });
}

} // namespace cu2cpp
