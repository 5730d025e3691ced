// Picks the form in which a launch runs.
#pragma once

#include <cu2cpp/abi.h>
#include <cu2cpp/choice.h>

#include <string>

namespace cu2cpp::runtime {

class Launch;

struct Form {
  /// Null if the threads run on fibers. Otherwise it is a lowered form or, failing that, it runs
  /// the body as written for one thread at a time.
  RunBlocks runBlocks = nullptr;
  LoweredChoice lowered = LoweredChoice::None;
  bool waitsForBlocks = false; ///< It is a lowered form whose blocks may wait for each other.

  bool isLowered() const {
    return lowered == LoweredChoice::Fast || lowered == LoweredChoice::General;
  }
};

Form chooseForm(const Launch &launch);

/// For people: "lowered", "fibers" or the like.
const char *nameOf(const Form &form);
/// A clause that says why the launch does not run the fastest kind of form, or an empty one.
const char *whyNotFaster(const Form &form);

/// The diagnostic if CU2CPP_REQUIRE_LOWERED forbids this form; otherwise empty.
std::string objectionTo(const Form &form, const Launch &launch);

} // namespace cu2cpp::runtime
