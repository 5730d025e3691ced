// Makes the plan's types and fields from Clang's.
#pragma once

#include "Lift/Names.h"
#include "Plan/Plan.h"

namespace cu2cpp {

class TypeTable {
public:
  TypeTable(clang::ASTContext &ast, Names &names, plan::Plan &plan);

  /// Without its own qualifiers. A type that the kernel cannot name has no spelling.
  plan::Type of(clang::QualType type);
  plan::Type pointerTo(clang::QualType type);

  const plan::Field &fieldFor(const clang::FieldDecl &field);
  /// For a member of a closure, whose type must have a spelling.
  const plan::Field &captureFor(const clang::FieldDecl &member);
  /// For a direct base that is not virtual.
  const plan::Field &baseOf(const clang::CXXRecordDecl &derived, clang::QualType base);

private:
  void describe(plan::TypeNode &node, clang::QualType type);
  void addLeaves(plan::TypeNode &node, clang::QualType part, size_t offset) const;

  clang::ASTContext &ast_;
  Names &names_;
  plan::Plan &plan_;
  std::map<const void *, const plan::TypeNode *> spelt_, canonical_;
  std::map<std::pair<const clang::Decl *, const clang::Decl *>, const plan::Field *> fields_;
};

} // namespace cu2cpp
