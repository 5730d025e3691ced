// Spells types, declarations and constants so that they mean the same inside a kernel's body,
// wherever they were written. Each function gives nothing for what cannot be named there.
#pragma once

#include "Lift/Access.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cu2cpp {

using Spelling = std::optional<std::string>;

/// The template parameters of an instantiated function, with their arguments.
std::vector<std::pair<const clang::NamedDecl *, clang::TemplateArgument>>
templateBindings(const clang::FunctionDecl &instance);

/// Its own name, or the one that the output gives to an unnamed parameter.
std::string parameterName(const clang::NamedDecl &parameter);

/// A name for a copy of the variable, without the leading underscores that libraries use.
std::string localName(const clang::NamedDecl &variable, const std::string &ifUnnamed);

class Names {
public:
  /// For the end of the file, where everything has been declared.
  explicit Names(const clang::ASTContext &context) : context_(context) {}
  /// Lowered code passes `opener`. It may name private members, and spell a type as the template
  /// parameter that stands for it, or as the type of a capture of one of LiftContext's
  /// `openLambdas`.
  explicit Names(const clang::FunctionDecl &kernel, Opener *opener = nullptr,
                 const std::set<clang::SourceLocation> *openLambdas = nullptr);

  /// A form that a variable's name can follow.
  Spelling of(clang::QualType type);
  /// With its qualifier; a variable template's instance with its arguments too.
  Spelling of(const clang::NamedDecl &decl);
  Spelling of(const clang::TemplateArgument &argument);
  /// What stands before the name, such as `std::`.
  Spelling qualifierOf(const clang::NamedDecl &decl);
  /// Separated by commas.
  Spelling of(llvm::ArrayRef<clang::TemplateArgument> arguments);
  /// A primary expression of the same value and type, if `value` is a constant number.
  Spelling literalFor(const clang::Expr &value);
  Spelling literalFor(const llvm::APSInt &value, clang::QualType type);

  bool canAccess(const clang::Decl &decl) {
    return opener_ ? opener_->gainAccess(decl) : isPublic(decl);
  }
  /// Whether a parameter of the kernel, or a member of its class, has this name.
  bool isHidden(llvm::StringRef name) const;
  /// Whether the kernel's body comes after a declaration of it.
  bool isDeclared(const clang::Decl &decl) const;
  /// The plain local structs and unions that were named so far, defined anew.
  const std::vector<std::string> &definitions() const { return definitions_; }

private:
  Spelling ofUnqualified(clang::QualType type);
  /// Whether the name alone leads to what the global namespace has for it, and to nothing else.
  bool needsNoQualifier(llvm::StringRef name) const;
  Spelling ofArray(clang::QualType type);
  Spelling ofTag(const clang::TagDecl &tag);
  Spelling ofLocalRecord(const clang::RecordDecl &record);
  Spelling fieldsOf(const clang::RecordDecl &record);
  Spelling ofInstance(const clang::FunctionDecl &function);
  Spelling parameterFor(clang::QualType type) const;
  /// As `typename T::Inner::Storage`, which serves for a class that is declared after the kernel.
  Spelling memberAliasFor(clang::QualType type);

  const clang::ASTContext &context_;
  const clang::FunctionDecl *kernel_ = nullptr;
  Opener *opener_ = nullptr;
  const std::set<clang::SourceLocation> *openLambdas_ = nullptr;
  std::vector<std::pair<const clang::NamedDecl *, clang::TemplateArgument>> bindings_;
  std::map<const clang::RecordDecl *, std::string> localRecords_;
  std::optional<std::map<const clang::TagDecl *, std::string>> memberAliases_;
  std::vector<std::string> definitions_;
  unsigned parametersUsed_ = 0;
};

} // namespace cu2cpp
