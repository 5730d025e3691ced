#include "Emit/LoweredForms.h"

#include "Emit/Convergence.h"
#include "Emit/LaunchShapes.h"
#include "Emit/Shield.h"
#include "Lift/Lift.h"
#include "Lowering/Pipeline.h"
#include "Plan/Dump.h"
#include "Plan/Interpreter/Trials.h"
#include "Plan/Verify.h"
#include "Print/Form.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"

#include <cstdlib>
#include <iostream>
#include <memory>

using namespace clang;

namespace cu2cpp {
namespace {

struct Outcome {
  std::string text; ///< Empty if there is no lowered form.
  std::string how;
  SourceLocation obstacle;
  size_t lines = 0; ///< Of the fastest form.
};

Outcome withoutForm(Effects effects, const std::string &reason, SourceLocation obstacle) {
  return {"",
          ((effects & (effect::kCooperates | effect::kFence)) ? "on fibers, because "
                                                              : "one thread at a time, because ") +
              reason,
          obstacle};
}

/// Lowers one instantiation.
class InstanceLowerer {
public:
  InstanceLowerer(const FunctionDecl &kernel, const LaunchShapes &launches, DeviceContext &context,
                  CallSummaries &summaries, const TranslateOptions &options)
      : kernel_(kernel), launches_(launches), context_(context), options_(options),
        opener_(context.probes), lifting_{context.effects, summaries, context.unlikeHost, opener_} {
    lifting_.ownCopies = &context.ownCopies;
    lifting_.openLambdas = &context.openLambdas;
    if (!context.flushing.kernelsInMode.contains(&kernel))
      lifting_.flushed = &context.flushing.points;
  }

  Outcome run(const std::string &parameters, bool affordsGeneral) {
    if (options_.fibersOnly)
      return {"", "on fibers, as the command line asks", {}};
    const Effects effects = context_.effects.of(kernel_);
    if (const SourceLocation place = (effects & effect::kCooperates)
                                         ? findLockStep(kernel_, mayBeOneWarp(), context_.effects)
                                         : SourceLocation();
        place.isValid())
      return withoutForm(effects, "it counts on a warp's lanes being together", place);
    try {
      const std::unique_ptr<plan::Plan> fastest = lowered(false);
      const std::unique_ptr<plan::Plan> general =
          affordsGeneral && plan::mayRefuseLaunches(*fastest, launches_.complete) ? generalForm()
                                                                                  : nullptr;
      context_.opened.merge(opener_.opened());
      std::string text = plan::printForms(*fastest, general.get(), parameters);
      const size_t lines = StringRef(text).split("struct cu2cpp_any_block").first.count('\n');
      return {std::move(text), plan::describe(*fastest), {}, lines};
    } catch (const plan::Declined &declined) {
      return withoutForm(effects, declined.reason,
                         SourceLocation::getFromRawEncoding(declined.site.location));
    } catch (const plan::Invalid &invalid) {
      reportFault(invalid);
      return withoutForm(effects, "lowering it failed", {});
    }
  }

private:
  DiagnosticsEngine &engine() const { return kernel_.getASTContext().getDiagnostics(); }

  bool mayBeOneWarp() const {
    const unsigned bound = launchBound(kernel_);
    return (bound != 0 && bound <= plan::kWarpSize) ||
           llvm::any_of(launches_.shapes, [](const plan::Shape &shape) {
             return shape[0] * shape[1] * shape[2] <= plan::kWarpSize;
           });
  }

  std::unique_ptr<plan::Plan> generalForm() {
    try {
      return lowered(true);
    } catch (const plan::Declined &) {
      return nullptr;
    }
  }

  std::unique_ptr<plan::Plan> lowered(bool general, bool withTiles = true) {
    auto plan = std::make_unique<plan::Plan>();
    plan->general = general;
    plan->shapes = launches_.shapes;
    plan->disabled = options_.disabledPasses;
    plan->explicitVectors = options_.explicitVectors;
    if (!withTiles)
      plan->disabled.insert("tiles");
    try {
      lower(*plan);
    } catch (const plan::Declined &) {
      if (plan->fragments.empty())
        throw;
      return lowered(general, false);
    }
    return plan;
  }

  void lower(plan::Plan &plan) {
    liftKernel(kernel_, lifting_, plan);
    if (options_.printPlans)
      std::cerr << "// kernel " << kernel_.getNameAsString()
                << (plan.general ? ", general form\n" : "\n");
    std::optional<plan::Trials> trials;
    const auto compare = [&](const char *pass) {
      if (const std::optional<std::string> difference =
              trials ? trials->compare(plan) : std::nullopt)
        throw plan::Invalid{plan.site, pass, *difference};
    };
    plan::lower(plan, [&](const char *pass, const plan::Plan &) {
      if (options_.printPlans)
        std::cerr << "// after " << pass << '\n' << plan::dump(plan);
      if (!options_.interpretPlans.empty() && !trials)
        trials.emplace(plan);
      else if (options_.interpretPlans == "each")
        compare(pass);
    });
    compare("the last pass");
    if (trials && !plan.general)
      reportTrials(*trials);
  }

  void reportTrials(const plan::Trials &trials) const {
    const bool ran = trials.count() > 0;
    const auto stop = SourceLocation::getFromRawEncoding(ran ? 0 : trials.obstacleSite().location);
    report(engine(), stop.isValid() ? stop : kernel_.getLocation(), Diag::Explain)
        << "kernel '" + kernel_.getNameAsString() +
               (ran ? "' agrees in " + std::to_string(trials.count()) + " trials"
                    : "' is not interpreted, since it meets " + trials.obstacle());
  }

  /// The body as written is always right, so users lose only speed. A test must not pass so.
  void reportFault(const plan::Invalid &invalid) const {
    const bool isFatal = std::getenv("CU2CPP_STRICT_LOWERING") || !options_.interpretPlans.empty();
    report(engine(), SourceLocation::getFromRawEncoding(invalid.site.location),
           isFatal ? Diag::Internal : Diag::Explain)
        << "kernel '" + kernel_.getNameAsString() +
               "' is left as written, through a fault of cu2cpp's: after '" + invalid.pass + "', " +
               invalid.problem;
  }

  const FunctionDecl &kernel_;
  const LaunchShapes &launches_;
  DeviceContext &context_;
  const TranslateOptions &options_;
  Opener opener_;
  LiftContext lifting_;
};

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
  constexpr size_t kMostLines = 20000, kMostLinesWithGeneral = kMostLines / 4;
  const bool isBudgeted = !options.disabledPasses.contains("budget");
  size_t lines = 0;
  CallSummaries summaries(context.effects);
  std::vector<std::string> result;
  for (const InstanceGroup &group : groups) {
    const FunctionDecl &first = *group.instances.front();
    const LaunchShapes launches = launchShapes(group.instances, inventory);
    const auto lower = [&](const FunctionDecl &instance) {
      return InstanceLowerer(instance, launches, context, summaries, options)
          .run(parameters, !isBudgeted || lines <= kMostLinesWithGeneral);
    };
    Outcome outcome = lines > kMostLines && isBudgeted
                          ? withoutForm(context.effects.of(first),
                                        "its other instantiations take long enough to compile; "
                                        "--disable-pass=budget lowers them all",
                                        {})
                          : lower(first);
    const size_t added = outcome.lines;
    for (const FunctionDecl *instance : llvm::drop_begin(group.instances))
      if (!outcome.text.empty() && lower(*instance).text != outcome.text)
        outcome =
            withoutForm(context.effects.of(*instance),
                        "its instantiations differ, and their arguments are declared after it", {});
    lines += added;
    if (options.explain)
      explain(*kernel.written, outcome);
    if (!outcome.text.empty())
      context.headers.insert("cu2cpp/lowered.h");
    result.push_back(shieldFromMacros(outcome.text, context.preprocessor));
  }
  return result;
}

} // namespace cu2cpp
