#include "launch/Form.h"

#include "checking/Observer.h"
#include "launch/Failure.h"
#include "launch/Launch.h"

#include <cstdlib>
#include <string_view>

namespace cu2cpp::runtime {
namespace {

thread_local LoweredChoice latestChoice;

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
  latestChoice = LoweredChoice::None;
  const RunBlocks runBlocks =
      launch.kernel().choose(launch.arguments(), launch.shape().grid, launch.shape().block);
  return {runBlocks, latestChoice};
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
