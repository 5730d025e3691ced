#include "Emit/StaticLocals.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// An anonymous union goes by the name of its largest member.
std::string nameOfStorage(const VarDecl &variable) {
  const RecordDecl *record = variable.getType()->getAsRecordDecl();
  if (!record || !record->isAnonymousStructOrUnion() || record->field_empty())
    return variable.getName().str();
  const auto bits = [&](const FieldDecl *member) {
    return member->getType()->isDependentType()
               ? 0
               : variable.getASTContext().getTypeSize(member->getType());
  };
  return llvm::max_element(record->fields(), [&](const FieldDecl *a,
                                                 const FieldDecl *b) { return bits(a) < bits(b); })
      ->getName()
      .str();
}

/// Empty for a variable whose value cannot differ between devices, or that is a block's.
std::string registrationOf(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->isStaticLocal() || variable->getType()->isReferenceType() ||
      variable->getType().isConstant(variable->getASTContext()) ||
      spaceOf(*variable) == VariableSpace::Shared || spaceOf(*variable) == VariableSpace::Managed)
    return "";
  const std::string name = nameOfStorage(*variable);
  return " static const cu2cpp::Symbol cu2cpp_symbol_" + name + "(" + name + ", \"" + name +
         "\", cu2cpp::Space::Device);";
}

/// Returns whether there was any.
bool registerIn(const CompoundStmt &block, const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const Stmt *statement : block.body()) {
    std::string text;
    if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl *declaration : declarations->decls())
        text += registrationOf(declaration);
    if (const auto semicolon = text.empty() ? std::nullopt : log.indexOf(statement->getEndLoc())) {
      edits.wrap({*semicolon, *semicolon}, "", text);
      found = true;
    }
  }
  return found;
}

} // namespace

std::string registerStaticLocals(const Inventory &inventory, const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const auto &[start, function] : inventory.functions) {
    if (spaceOf(*function.written) != FunctionSpace::Host)
      forEachStatement(*function.written, [&](const Stmt &statement) {
        if (const auto *block = dyn_cast<CompoundStmt>(&statement))
          found = registerIn(*block, log, edits) || found;
      });
  }
  return found ? "static char cu2cpp_static_locals;\nstatic const cu2cpp::Symbol "
                 "cu2cpp_static_locals_symbol(cu2cpp_static_locals, \"\", cu2cpp::Space::Device);\n"
               : "";
}

std::vector<const VarDecl *> staticLocalsOf(const FunctionDecl &function) {
  std::vector<const VarDecl *> result;
  forEachStatement(function, [&](const Stmt &node) {
    if (const auto *declarations = dyn_cast<DeclStmt>(&node))
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->isStaticLocal() && !variable->getType().isConstQualified())
          result.push_back(variable);
  });
  return result;
}

} // namespace cu2cpp
