#include "Emit/OwnCopies.h"

#include "Analysis/Spaces.h"
#include "Analysis/StoredAddresses.h"
#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

StoredAddresses analyse(const Inventory &inventory) {
  std::vector<const FunctionDecl *> functions;
  for (const auto &[start, function] : inventory.functions)
    if (spaceOf(*function.written) != FunctionSpace::Host)
      llvm::append_range(functions, function.instances);
  std::vector<const VarDecl *> globals;
  for (const Decl *decl : inventory.declarations) {
    if (const auto *variable = dyn_cast<VarDecl>(decl))
      globals.push_back(variable);
    else if (const auto *generic = dyn_cast<VarTemplateDecl>(decl))
      llvm::append_range(globals, generic->specializations());
  }
  return findStoredAddresses(std::move(functions), globals);
}

/// Other files then name it through ownCopy() only if they do not define it too.
bool isDefinedHereAlone(const VarDecl &variable) {
  return variable.hasDefinition() && variable.getASTContext().GetGVALinkageForVariable(
                                         variable.getDefinition()) != GVA_DiscardableODR;
}

} // namespace

std::string planOwnCopies(const Inventory &inventory, bool hasTwoSides, DeviceContext &context,
                          StoredLocals &locals) {
  StoredAddresses found = analyse(inventory);
  const bool isRelocatable =
      context.preprocessor.getIdentifierInfo("__CUDACC_RDC__")->hasMacroDefinition();
  context.ownCopies = found.definedElsewhere;
  found.passedOn.insert(found.stored.begin(), found.stored.end());
  std::set<std::string> atEnd;
  for (const VarDecl *variable : found.passedOn) {
    const bool canCopy =
        !hasTwoSides && !found.namedInFixedText.contains(variable) &&
        (isDefinedHereAlone(*variable) || (!isRelocatable && variable->hasDefinition()));
    if (!canCopy && !found.stored.contains(variable))
      continue;
    if (variable->isStaticLocal() && context.log.indexOf(variable->getLocation())) {
      // A template's instantiations share one registration.
      locals.try_emplace(variable->getLocation(), true).first->second &= canCopy;
    } else if (const auto name = Names(variable->getASTContext()).of(*variable)) {
      atEnd.insert("cu2cpp::noteStoredAddress(" + *name + (canCopy ? ", true)" : ", false)"));
    } else {
      continue;
    }
    context.headers.insert("cu2cpp/own_copy.h");
    if (canCopy)
      context.ownCopies.insert(variable);
  }
  if (!context.ownCopies.empty())
    context.headers.insert("cu2cpp/own_copy.h");
  if (atEnd.empty())
    return "";
  return "\n__attribute__((unused)) static const bool cu2cpp_stored[] = {" +
         llvm::join(atEnd, ", ") + "};\n";
}

} // namespace cu2cpp
