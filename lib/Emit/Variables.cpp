#include "Emit/Variables.h"

#include "Analysis/Spaces.h"
#include "Lift/Names.h"
#include "Print/Identifiers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

unsigned requestedAlignment(const VarDecl &variable) {
  unsigned bytes = 1;
  for (const auto *attr : variable.specific_attrs<AlignedAttr>())
    if (!attr->isAlignmentDependent())
      bytes = std::max(bytes, attr->getAlignment(variable.getASTContext()) / 8);
  return bytes;
}

bool repeatsDeclaration(const VarDecl &variable) {
  return !variable.isLocalVarDecl() && llvm::any_of(variable.redecls(), [&](const VarDecl *other) {
    return other != &variable && !other->isLocalVarDecl() &&
           variable.getASTContext().getSourceManager().isBeforeInTranslationUnit(
               other->getLocation(), variable.getLocation());
  });
}

std::string sharedDefinition(const VarDecl &variable, SharedAccess access) {
  const std::string name = variable.getName().str();
  const std::string rest = (access == SharedAccess::Getter ? "_GETTER_OF(" : "_OF(") +
                           plan::sharedTypeName(name) + ", " + name;
  if (variable.hasExternalStorage() && variable.getType()->isArrayType())
    return " CU2CPP_DYNAMIC_SHARED" + rest + ");";
  return " CU2CPP_SHARED" + rest + ", " + std::to_string(requestedAlignment(variable)) + ");";
}

std::optional<std::string> registration(const VarDecl &variable, const std::string &name,
                                        const std::string &tag) {
  const VariableSpace space = spaceOf(variable);
  const char *word = space == VariableSpace::Device     ? "Device"
                     : space == VariableSpace::Constant ? "Constant"
                     : space == VariableSpace::Managed  ? "Managed"
                                                        : nullptr;
  if (!word || variable.isThisDeclarationADefinition() == VarDecl::DeclarationOnly)
    return std::nullopt;
  return " static const cu2cpp::Symbol cu2cpp_symbol_" + tag + "(" + name + ", " + quoted(name) +
         ", cu2cpp::Space::" + word + ");";
}

std::string registerInstances(const VarTemplateDecl &generic, unsigned &count) {
  std::string result;
  Names names(generic.getASTContext());
  for (const VarTemplateSpecializationDecl *instance : generic.specializations())
    if (const auto name = names.of(*instance))
      if (const auto text = registration(*instance, *name, std::to_string(count++)))
        result += *text + '\n';
  return result;
}

/// Leaves the declaration, under another name, to give the type of each instantiation.
void rewriteSharedTemplate(const VarTemplateDecl &generic, const SourceLog &log, Rewrite &edits) {
  const VarDecl &variable = *generic.getTemplatedDecl();
  const auto head = log.rangeOf(generic.getTemplateParameters()->getSourceRange());
  const auto place = log.indexOf(variable.getLocation());
  if (!head || !place)
    return;
  std::vector<std::string> arguments;
  for (const NamedDecl *parameter : *generic.getTemplateParameters())
    arguments.push_back(parameter->getNameAsString() + (parameter->isParameterPack() ? "..." : ""));
  const std::string name = variable.getName().str(), renamed = plan::sharedTypeName(name);
  const std::string type = "decltype(" + renamed + '<' + llvm::join(arguments, ", ") + ">)";
  edits.replace({*place, *place}, renamed);
  if (!generic.isFirstDecl())
    return;
  const bool isDynamic = variable.hasExternalStorage() && variable.getType()->isArrayType();
  edits.wrap({*place, log.next(*place, tok::semi)}, "",
             ' ' + Rewrite(log).printInline(*head) +
                 (isDynamic ? " CU2CPP_DYNAMIC_SHARED_GETTER_OF(" + type + ", " + name + ");"
                            : " CU2CPP_SHARED_GETTER_OF(" + type + ", " + name + ", " +
                                  std::to_string(requestedAlignment(variable)) + ");"));
}

} // namespace

void rewriteShared(ArrayRef<const VarDecl *> variables, SharedAccess access, const SourceLog &log,
                   Rewrite &edits) {
  const auto start = log.indexOf(variables.front()->getBeginLoc());
  if (!start)
    return;
  const unsigned first = startOfDeclaration(log, *start);
  const unsigned semicolon = log.next(first, tok::semi);
  for (unsigned i = first; i < semicolon; i = log.closing(i) + 1) {
    const tok::TokenKind kind = log.tokens[i].kind;
    if (kind == tok::kw_static || kind == tok::kw_extern)
      edits.replace({i, i}, "");
    else if (kind == tok::kw___attribute || kind == tok::kw_alignas)
      edits.replace({i, log.closing(i + 1)}, "");
  }
  std::string definitions;
  for (const VarDecl *variable : variables) {
    if (const auto name = log.indexOf(variable->getLocation()))
      edits.replace({*name, *name}, plan::sharedTypeName(variable->getName().str()));
    if (!repeatsDeclaration(*variable))
      definitions += sharedDefinition(*variable, access);
  }
  edits.wrap({first, semicolon}, "typedef", definitions);
}

std::string sharedReferences(ArrayRef<Declarator> declarators, const SourceLog &log,
                             const Rewrite &edits, const std::set<std::string> &unstableMacros) {
  std::vector<std::string> statements;
  for (const Declarator &one : declarators) {
    const std::string type = typeOf(one, true, log, edits, unstableMacros);
    const bool isDynamic =
        one.variable->hasExternalStorage() && one.variable->getType()->isArrayType();
    statements.push_back(
        "auto &" + one.variable->getName().str() + " = " +
        (isDynamic ? "cu2cpp::dynamicShared<" + type + ">();" : "CU2CPP_SHARED(" + type + ");"));
  }
  return llvm::join(statements, "\n");
}

std::string rewriteGlobals(const Inventory &inventory, const SourceLog &log, Rewrite &edits) {
  std::string atEnd;
  unsigned count = 0;
  std::map<SourceLocation, std::vector<const VarDecl *>> shared;
  for (const Decl *decl : inventory.declarations) {
    const auto *generic = dyn_cast<VarTemplateDecl>(decl);
    if (generic && spaceOf(*generic->getTemplatedDecl()) == VariableSpace::Shared)
      rewriteSharedTemplate(*generic, log, edits);
    else if (generic && generic->isFirstDecl())
      atEnd += registerInstances(*generic, count);
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (!variable || variable->isStaticDataMember() || isa<VarTemplateSpecializationDecl>(variable))
      continue;
    const auto name = log.indexOf(variable->getLocation());
    if (spaceOf(*variable) == VariableSpace::Shared) {
      shared[variable->getBeginLoc()].push_back(variable);
    } else if (const auto text =
                   registration(*variable,
                                variable->getQualifier() ? variable->getQualifiedNameAsString()
                                                         : variable->getName().str(),
                                variable->getName().str());
               text && name) {
      const unsigned semicolon = log.next(*name, tok::semi);
      edits.wrap({*name, semicolon}, "", *text);
    }
  }
  for (const auto &[start, variables] : shared)
    rewriteShared(variables, SharedAccess::Getter, log, edits);
  return atEnd;
}

} // namespace cu2cpp
