#include "Emit/LoweredForms.h"

#include "Emit/LaunchShapes.h"
#include "Emit/Shield.h"
#include "Lift/Lift.h"
#include "Lowering/Pipeline.h"
#include "Lowering/Print.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"

#include <iostream>

using namespace clang;

namespace cu2cpp {
namespace {

struct Outcome {
  std::string text; ///< Empty if there is no lowered form.
  std::string how;
  SourceLocation obstacle;
};

Outcome withoutForm(Effects effects, const std::string &reason, SourceLocation obstacle) {
  return {
      "",
      ((effects & effect::kCooperates) ? "on fibers, because " : "one thread at a time, because ") +
          reason,
      obstacle};
}

Outcome lowerInstance(const FunctionDecl &kernel, const std::vector<plan::Shape> &shapes,
                      const std::string &parameters, DeviceContext &context,
                      const TranslateOptions &options) {
  if (options.fibersOnly)
    return {"", "on fibers, as the command line asks", {}};
  const Effects effects = context.effects.of(kernel);
  for (const auto &[obstacle, reason] :
       {std::pair(effect::kUnknown, "it calls a function whose body is not known here"),
        std::pair(effect::kSpins, "a thread may wait for another, other than at a barrier")})
    if (effects & obstacle)
      return withoutForm(effects, reason, context.effects.find(kernel, obstacle));
  plan::Plan plan;
  OpenedClasses opened;
  plan.shapes = shapes;
  plan.disabled = options.disabledPasses;
  try {
    liftKernel(kernel, context.effects, context.unlikeHost, opened, plan);
    plan::lower(plan, options.printPlans ? &std::cerr : nullptr);
  } catch (const plan::Declined &declined) {
    return withoutForm(effects, declined.reason,
                       SourceLocation::getFromRawEncoding(declined.place.location));
  }
  context.opened.merge(opened);
  return {plan::printForm(plan, parameters), plan::describe(plan), {}};
}

void explain(const FunctionDecl &kernel, const Outcome &outcome) {
  DiagnosticsEngine &engine = kernel.getASTContext().getDiagnostics();
  report(engine, kernel.getLocation(), Diag::Explain)
      << "kernel '" + kernel.getNameAsString() + "' runs " + outcome.how;
  if (outcome.obstacle.isValid() && outcome.obstacle != kernel.getLocation())
    report(engine, outcome.obstacle, Diag::Note) << "this keeps it from a faster form";
}

} // namespace

std::vector<std::string> passNames() { return plan::optionalPasses(); }

std::vector<std::string> loweredForms(const FunctionText &kernel,
                                      const std::vector<InstanceGroup> &groups,
                                      const std::string &parameters, const Inventory &inventory,
                                      DeviceContext &context, TranslateOptions options) {
  // Each block size doubles what the host compiler has to do for every instantiation.
  constexpr size_t kMostSpecialised = 8;
  if (groups.size() > kMostSpecialised)
    options.disabledPasses.insert("specialise");
  // About half a minute of the host compiler's time. Tables of dispatch can ask for far more.
  constexpr size_t kMostLines = 20000;
  size_t lines = 0;
  std::vector<std::string> result;
  for (const InstanceGroup &group : groups) {
    const FunctionDecl &first = *group.instances.front();
    const std::vector<plan::Shape> shapes = launchShapes(group.instances, inventory);
    Outcome outcome = lines > kMostLines && !options.disabledPasses.contains("budget")
                          ? withoutForm(context.effects.of(first),
                                        "its other instantiations take long enough to compile; "
                                        "--disable-pass=budget lowers them all",
                                        {})
                          : lowerInstance(first, shapes, parameters, context, options);
    lines += llvm::count(outcome.text, '\n');
    for (const FunctionDecl *instance : llvm::drop_begin(group.instances))
      if (!outcome.text.empty() &&
          lowerInstance(*instance, shapes, parameters, context, options).text != outcome.text)
        outcome =
            withoutForm(context.effects.of(*instance),
                        "its instantiations differ, and their arguments are declared after it", {});
    if (options.explain)
      explain(*kernel.written, outcome);
    if (!outcome.text.empty())
      context.headers.insert("cu2cpp/lowered.h");
    result.push_back(shieldFromMacros(outcome.text, context.preprocessor));
  }
  return result;
}

} // namespace cu2cpp
