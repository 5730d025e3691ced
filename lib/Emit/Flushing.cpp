#include "Emit/Flushing.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// A call through a pointer reaches some device function of this file, unless the code is
/// relocatable.
bool unknownCalleeMayHoldDoubles(const Inventory &inventory, const DeviceContext &context) {
  if (context.preprocessor.getIdentifierInfo("__CUDACC_RDC__")->hasMacroDefinition())
    return true;
  for (const auto &[start, function] : inventory.functions)
    if (const FunctionSpace space = spaceOf(*function.written);
        space == FunctionSpace::Device || space == FunctionSpace::HostDevice)
      for (const FunctionDecl *instance : function.instances)
        if (holdsDoubles(*instance, context.effects))
          return true;
  return false;
}

template <class Found> const Found *memberNamed(const DeclContext *scope, StringRef name) {
  return scope ? scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Found>()
               : nullptr;
}

} // namespace

bool flushesSubnormals(ArrayRef<const FunctionDecl *> kernels, const Inventory &inventory,
                       const DeviceContext &context) {
  if (kernels.empty() || !asksForFlushing(kernels.front()->getASTContext()))
    return false;
  Effects all = 0;
  for (const FunctionDecl *kernel : kernels) {
    if (holdsDoubles(*kernel, context.effects))
      return false;
    all |= context.effects.of(*kernel);
  }
  return !(all & effect::kUnknown) || !unknownCalleeMayHoldDoubles(inventory, context);
}

bool algorithmsFlushSubnormals(const ASTContext &ast, const Inventory &inventory,
                               const DeviceContext &context) {
  const auto *ours = memberNamed<NamespaceDecl>(ast.getTranslationUnitDecl(), "cu2cpp");
  const auto *generic =
      memberNamed<ClassTemplateDecl>(memberNamed<NamespaceDecl>(ours, "parallel"), "PartKernel");
  if (!generic)
    return false;
  std::vector<const FunctionDecl *> kernels;
  for (const ClassTemplateSpecializationDecl *instance : generic->specializations())
    if (const auto *run = memberNamed<FunctionDecl>(instance, "runBlocks"); run && run->hasBody())
      kernels.push_back(run);
  return flushesSubnormals(kernels, inventory, context);
}

} // namespace cu2cpp
