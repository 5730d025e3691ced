#include "Emit/StaticLocals.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool isStaticAnonymousUnion(const VarDecl &variable) {
  const RecordDecl *record = variable.getType()->getAsRecordDecl();
  return variable.isStaticLocal() && record && record->isAnonymousStructOrUnion() &&
         record->findFirstNamedDataMember();
}

/// The runtime needs the address and size of the whole union, which no member gives: it may be a
/// bit-field, or its size may depend on a template's arguments. So the union gets a name.
void nameAnonymousUnions(const Stmt &node, const SourceLog &log, Rewrite &edits) {
  if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
    const auto *variable = dyn_cast<VarDecl>(*std::prev(declarations->decl_end()));
    if (const auto semicolon = log.indexOf(node.getEndLoc());
        semicolon && variable && isStaticAnonymousUnion(*variable)) {
      const std::string name = nameOfStaticLocal(*variable);
      edits.wrap({*semicolon, *semicolon}, ' ' + name,
                 " __attribute__((unused)) static auto &" + *aliasOfUnion(*variable) + " = " +
                     name + ';');
    }
  } else if (const auto *use = dyn_cast<DeclRefExpr>(&node)) {
    // The member's token stands for the union too.
    const auto *variable = dyn_cast<VarDecl>(use->getDecl());
    const auto alias = variable ? aliasOfUnion(*variable) : std::nullopt;
    if (const auto member = alias ? log.indexOf(use->getLocation()) : std::nullopt)
      edits.replace({*member, *member}, *alias + '.' + log.tokens[*member].spelling);
  }
}

/// Empty for a variable whose value cannot differ between devices, or that is a block's.
std::string registrationOf(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->isStaticLocal() || variable->getType()->isReferenceType() ||
      variable->getType().isConstant(variable->getASTContext()) ||
      spaceOf(*variable) == VariableSpace::Shared || spaceOf(*variable) == VariableSpace::Managed)
    return "";
  const std::string name = nameOfStaticLocal(*variable);
  return " static const cu2cpp::Symbol cu2cpp_symbol_" + name + "(" + name + ", \"" + name +
         "\", cu2cpp::Space::Device);";
}

/// Returns whether there was any.
bool registerIn(const CompoundStmt &block, const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const Stmt *statement : block.body()) {
    std::string text;
    if (const auto *declarations = dyn_cast<DeclStmt>(statement->stripLabelLikeStatements()))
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

std::string nameOfStaticLocal(const VarDecl &variable) {
  return isStaticAnonymousUnion(variable)
             ? variable.getType()->getAsRecordDecl()->findFirstNamedDataMember()->getNameAsString()
             : variable.getNameAsString();
}

std::optional<std::string> aliasOfUnion(const VarDecl &variable) {
  if (!isStaticAnonymousUnion(variable))
    return std::nullopt;
  return "cu2cpp_union_" + nameOfStaticLocal(variable) + '_' +
         std::to_string(variable.getASTContext().getSourceManager().getExpansionLineNumber(
             variable.getLocation()));
}

std::string registerStaticLocals(const Inventory &inventory, const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const auto &[start, function] : inventory.functions) {
    if (spaceOf(*function.written) != FunctionSpace::Host)
      forEachStatement(*function.written, [&](const Stmt &statement) {
        if (const auto *block = dyn_cast<CompoundStmt>(&statement))
          found = registerIn(*block, log, edits) || found;
        nameAnonymousUnions(statement, log, edits);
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
