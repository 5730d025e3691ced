#include "Emit/StaticLocals.h"

#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/TypeSwitch.h"

#include <climits>

using namespace clang;

namespace cu2cpp {
namespace {

bool isStaticAnonymousUnion(const VarDecl &variable) {
  const RecordDecl *record = variable.getType()->getAsRecordDecl();
  return variable.isStaticLocal() && record && record->isAnonymousStructOrUnion() &&
         record->findFirstNamedDataMember();
}

/// In the output, an anonymous union is named after its first member, which keeps its symbol.
std::string nameOfStaticLocal(const VarDecl &variable) {
  return isStaticAnonymousUnion(variable)
             ? variable.getType()->getAsRecordDecl()->findFirstNamedDataMember()->getNameAsString()
             : variable.getNameAsString();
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
                 " __attribute__((unused)) static auto &" + *aliasOfUnion(*variable, log) + " = " +
                     name + ';');
      // An anonymous union ignores `const`, but a named one would then need an initialiser.
      for (unsigned i = log.indexOf(node.getBeginLoc()).value_or(*semicolon); i < *semicolon; ++i)
        if (log.tokens[i].kind == tok::l_brace)
          i = log.closing(i);
        else if (log.tokens[i].kind == tok::kw_const)
          edits.replace({i, i}, "");
    }
  } else if (const auto *use = dyn_cast<DeclRefExpr>(&node)) {
    // The member's token stands for the union too.
    const auto *variable = dyn_cast<VarDecl>(use->getDecl());
    const auto alias = variable ? aliasOfUnion(*variable, log) : std::nullopt;
    if (const auto member = alias ? log.indexOf(use->getLocation()) : std::nullopt)
      edits.replace({*member, *member}, *alias + '.' + log.tokens[*member].spelling);
  }
}

/// A compiler leaves such a function out, so what its variables point to need not be defined. Under
/// g++, a registration would bring them back.
bool isDiscarded(const FunctionDecl &function) {
  return !function.isTemplated() && !function.isReferenced() &&
         spaceOf(function) != FunctionSpace::Kernel &&
         isDiscardableGVALinkage(function.getASTContext().GetGVALinkageForFunction(&function));
}

/// Where those static locals stand whose values can differ between devices.
std::set<SourceLocation> placesToRegister(const FunctionText &function) {
  std::set<SourceLocation> places;
  if (isDiscarded(*function.written))
    return places;
  const auto addFrom = [&](const FunctionDecl &one) {
    for (const VarDecl *variable : staticLocalsOf(one))
      if (!variable->getType()->isReferenceType() && spaceOf(*variable) != VariableSpace::Shared &&
          spaceOf(*variable) != VariableSpace::Managed)
        places.insert(variable->getLocation());
  };
  addFrom(*function.written);
  // Only an instantiation shows whether a `const T` has mutable members.
  for (const FunctionDecl *instance : function.instances)
    addFrom(*instance);
  return places;
}

/// The declarations that cu2cpp/static_local.h describes.
std::string registrationOf(const VarDecl &variable, const StoredLocals &stored) {
  const std::string name = nameOfStaticLocal(variable), tag = "cu2cpp_static_" + name;
  std::string body = "cu2cpp::registerStaticLocal(" + name + ", \"" + name + "\");";
  if (const auto found = stored.find(variable.getLocation()); found != stored.end())
    body += " cu2cpp::noteStoredAddress(" + name + (found->second ? ", true);" : ", false);");
  return " struct " + tag + " { static auto cu2cpp_register() { " + body +
         " } }; CU2CPP_AT_START_UP(" + tag + ");";
}

/// The `int i = 0;` of `for (int i = 0; ...)`, and its like in `if` and `switch`.
const Stmt *initStatementOf(const Stmt &control) {
  return llvm::TypeSwitch<const Stmt *, const Stmt *>(&control)
      .Case<ForStmt, CXXForRangeStmt, IfStmt, SwitchStmt>([](auto *one) { return one->getInit(); })
      .Default([](const Stmt *) { return nullptr; });
}

/// Turns `for (INIT; ...) ...` into `{ INIT; for (; ...) ... }`, so that more can follow INIT.
void moveInitStatementOut(const Stmt &control, unsigned semicolon, const SourceLog &log,
                          Rewrite &edits) {
  std::optional<TokenRange> range = log.rangeOf(control.getSourceRange());
  if (!range)
    return;
  // Clang leaves the semicolon of a body without braces out of the range.
  if (log.tokens[range->last + 1].kind == tok::semi)
    ++range->last;
  const unsigned parenthesis = log.next(range->first, tok::l_paren);
  std::string head;
  for (unsigned i = range->first; i <= parenthesis; ++i)
    head += ' ' + log.tokens[i].spelling;
  edits.replace({range->first, parenthesis}, "");
  edits.wrap(*range, "{ ", " }");
  edits.wrap({semicolon, semicolon}, "", isa<ForStmt>(control) ? head + ';' : head, INT_MIN);
}

/// Registers the variables at `places` that the parts of `parent` declare.
void registerIn(const Stmt &parent, const std::set<SourceLocation> &places,
                const StoredLocals &stored, const SourceLog &log, Rewrite &edits) {
  // Returns the semicolon that the registrations follow, if there are any.
  const auto registerAfter = [&](const Stmt *statement) -> std::optional<unsigned> {
    std::string text;
    if (const auto *declarations = dyn_cast_or_null<DeclStmt>(statement))
      for (const Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declaration);
            variable && places.contains(variable->getLocation()))
          text += registrationOf(*variable, stored);
    const auto semicolon = text.empty() ? std::nullopt : log.indexOf(statement->getEndLoc());
    if (semicolon)
      edits.wrap({*semicolon, *semicolon}, "", text, -1); // Outside the naming of a union.
    return semicolon;
  };
  if (const auto semicolon = registerAfter(initStatementOf(parent)))
    moveInitStatementOut(parent, *semicolon, log, edits);
  if (const auto *block = dyn_cast<CompoundStmt>(&parent))
    for (const Stmt *statement : block->body())
      registerAfter(statement->stripLabelLikeStatements());
}

} // namespace

std::optional<std::string> aliasOfUnion(const VarDecl &variable, const SourceLog &log) {
  if (!isStaticAnonymousUnion(variable))
    return std::nullopt;
  // A line's number would not tell apart the unions of one macro.
  return "cu2cpp_union_" + nameOfStaticLocal(variable) + '_' +
         std::to_string(log.indexOf(variable.getLocation()).value_or(0));
}

bool registerStaticLocals(const Inventory &inventory, const StoredLocals &stored,
                          const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const auto &[start, function] : inventory.functions) {
    if (spaceOf(*function.written) == FunctionSpace::Host)
      continue;
    const std::set<SourceLocation> places = placesToRegister(function);
    found = found || !places.empty();
    forEachStatement(*function.written, [&](const Stmt &statement) {
      registerIn(statement, places, stored, log, edits);
      nameAnonymousUnions(statement, log, edits);
    });
  }
  return found;
}

std::vector<const VarDecl *> staticLocalsOf(const FunctionDecl &function) {
  std::vector<const VarDecl *> result;
  forEachStatement(function, [&](const Stmt &node) {
    if (const auto *declarations = dyn_cast<DeclStmt>(&node))
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->isStaticLocal() && isWritable(variable->getType()))
          result.push_back(variable);
  });
  return result;
}

} // namespace cu2cpp
