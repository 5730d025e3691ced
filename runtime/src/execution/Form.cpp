#include "execution/Form.h"

#include "execution/Failure.h"
#include "execution/Launch.h"
#include "memory/Turns.h"
#include "observer/Observer.h"
#include "queues/Scheduler.h"

#include <cstdlib>
#include <string_view>

namespace cu2cpp::runtime {
namespace {

thread_local LoweredChoice latestChoice;
thread_local bool latestWaits;

bool requiresLowered() {
  static const bool required = [] {
    const char *text = std::getenv("CU2CPP_REQUIRE_LOWERED");
    return text && std::string_view(text) == "1";
  }();
  return required;
}

} // namespace

Form chooseForm(const Launch &launch) {
  // The checker sees threads only on fibers.
  if (launch.kernel().choose == nullptr || observer != nullptr)
    return {};
  // A lowered form's tests may read __constant__ variables.
  const Turn turn(runningOrigin().owner.context);
  latestChoice = LoweredChoice::None;
  latestWaits = false;
  const RunBlocks runBlocks =
      launch.kernel().choose(launch.arguments(), launch.shape().grid, launch.shape().block);
  return {runBlocks, latestChoice, latestWaits};
}

const char *nameOf(const Form &form) {
  if (form.isLowered())
    return form.lowered == LoweredChoice::Fast ? "lowered" : "lowered, general form";
  return form.runBlocks ? "one thread at a time" : "fibers";
}

const char *whyNotFaster(const Form &form) {
  if (observer != nullptr)
    return "--sanitize checks only fibers";
  switch (form.lowered) {
  case LoweredChoice::None:
    return "it has no lowered form (cu2cpp --explain says why)";
  case LoweredChoice::Refused:
    return "the launch's shape or arguments fail the tests of its lowered form";
  case LoweredChoice::General:
    return "the launch's shape or arguments fail the tests of its fastest form";
  case LoweredChoice::Fast:
    break;
  }
  return "";
}

std::string objectionTo(const Form &form, const Launch &launch) {
  if (form.isLowered() || !requiresLowered())
    return "";
  return toString(launch.kernel().site) + ": error: kernel '" + launch.kernel().name +
         "' would run " + (form.runBlocks ? "one thread at a time" : "on fibers") + ", because " +
         (form.lowered == LoweredChoice::Refused ? "this launch fails the tests of its lowered form"
                                                 : "it has no lowered form") +
         ", and CU2CPP_REQUIRE_LOWERED is set [not-lowered]\n";
}

} // namespace cu2cpp::runtime

void cu2cpp::v1::noteChoice(LoweredChoice choice) { runtime::latestChoice = choice; }

void cu2cpp::v1::noteWaits() { runtime::latestWaits = true; }
