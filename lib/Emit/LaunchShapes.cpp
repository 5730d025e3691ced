#include "Emit/LaunchShapes.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// What a variable starts as, whether or not it stays so.
const Expr *initialValue(const Expr &value) {
  const auto *reference = dyn_cast<DeclRefExpr>(&value);
  const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable && !isa<ParmVarDecl>(variable) ? variable->getAnyInitializer() : nullptr;
}

std::optional<plan::Shape> guessShape(const Expr &source, const ASTContext &context,
                                      bool &certain) {
  const SizeEvaluator sizes(context, initialValue, SizeEvaluator::Operators::All);
  const CXXConstructExpr *made = sizes.constructorOfDim3(&source);
  // A dim3 without arguments gets its sizes later.
  if (!made || isa<CXXDefaultArgExpr>(made->getArg(0)))
    return std::nullopt;
  plan::Shape shape;
  uint64_t threads = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint64_t size = sizes.number(made->getArg(axis)).value_or(0);
    if (size < 1 || size > plan::kMaxThreads || (threads *= size) > plan::kMaxThreads)
      return std::nullopt;
    shape[axis] = size;
    certain = certain && made->getArg(axis)->isEvaluatable(context);
  }
  return shape;
}

} // namespace

LaunchShapes launchShapes(const std::vector<const FunctionDecl *> &kernels,
                          const Inventory &inventory) {
  LaunchShapes result;
  bool certain = true;
  for (const FunctionDecl *kernel : kernels)
    for (const auto &[callee, launch] :
         llvm::make_range(inventory.launchesOf.equal_range(kernel))) {
      const CallExpr &config = *launch->getConfig();
      const auto shape = config.getNumArgs() < 2
                             ? std::nullopt
                             : guessShape(*config.getArg(1), callee->getASTContext(), certain);
      certain = certain && shape;
      if (shape && !llvm::is_contained(result.shapes, *shape))
        result.shapes.push_back(*shape);
    }
  result.complete = certain && !result.shapes.empty();
  return result;
}

} // namespace cu2cpp
