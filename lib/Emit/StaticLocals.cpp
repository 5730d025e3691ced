#include "Emit/StaticLocals.h"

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

/// The colon that ends the labels of a statement, if it has any.
std::optional<unsigned> endOfLabels(const Stmt &statement, const SourceLog &log) {
  std::optional<unsigned> colon;
  for (const Stmt *rest = &statement;;) {
    if (const auto *arm = dyn_cast<SwitchCase>(rest)) {
      colon = log.indexOf(arm->getColonLoc());
      rest = arm->getSubStmt();
    } else if (const auto *label = dyn_cast<LabelStmt>(rest)) {
      if (const auto name = log.indexOf(label->getIdentLoc()))
        colon = *name + 1;
      rest = label->getSubStmt();
    } else {
      return colon;
    }
  }
}

} // namespace

std::string nameOfStaticLocal(const VarDecl &variable) {
  return isStaticAnonymousUnion(variable)
             ? variable.getType()->getAsRecordDecl()->findFirstNamedDataMember()->getNameAsString()
             : variable.getNameAsString();
}

std::optional<std::string> aliasOfUnion(const VarDecl &variable, const SourceLog &log) {
  if (!isStaticAnonymousUnion(variable))
    return std::nullopt;
  // A line's number would not tell apart the unions of one macro.
  return "cu2cpp_union_" + nameOfStaticLocal(variable) + '_' +
         std::to_string(log.indexOf(variable.getLocation()).value_or(0));
}

void addRegistration(const VarDecl &variable, Registration kind, const std::string &text,
                     const SourceLog &log, Rewrite &edits) {
  const auto *function = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  const auto place = log.indexOf(variable.getLocation());
  if (!function || !place)
    return;
  // Each registration has a depth of its own, or one would stand for all at the same token.
  const int depth = -2 * int(*place) - int(kind);
  const auto addAfter = [&](unsigned token, const std::string &what) {
    edits.wrap({token, token}, "", what, depth);
  };
  const auto endIfDeclares = [&](const Stmt *statement) {
    const auto *declarations = dyn_cast_or_null<DeclStmt>(statement);
    return declarations && llvm::is_contained(declarations->decls(), &variable)
               ? log.indexOf(declarations->getEndLoc())
               : std::nullopt;
  };
  forEachStatement(*function, [&](const Stmt &parent) {
    if (const auto semicolon = endIfDeclares(initStatementOf(parent))) {
      moveInitStatementOut(parent, *semicolon, log, edits);
      addAfter(*semicolon, text);
    } else if (const auto *block = dyn_cast<CompoundStmt>(&parent)) {
      bool isInScope = false;
      for (const Stmt *statement : block->body()) {
        if (const auto colon = isInScope ? endOfLabels(*statement, log) : std::nullopt)
          addAfter(*colon, " {" + text + " }");
        if (const auto end = endIfDeclares(statement->stripLabelLikeStatements())) {
          addAfter(*end, text);
          isInScope = true;
        }
      }
    }
  });
}

std::string registerStaticLocals(const Inventory &inventory, const SourceLog &log, Rewrite &edits) {
  bool found = false;
  for (const auto &[start, function] : inventory.functions) {
    if (spaceOf(*function.written) != FunctionSpace::Host)
      forEachStatement(*function.written, [&](const Stmt &statement) {
        if (const auto *declarations = dyn_cast<DeclStmt>(&statement))
          for (const Decl *declaration : declarations->decls())
            if (const std::string text = registrationOf(declaration); !text.empty()) {
              addRegistration(*cast<VarDecl>(declaration), Registration::Symbol, text, log, edits);
              found = true;
            }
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
