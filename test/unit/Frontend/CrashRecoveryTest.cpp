// How work under crash recovery can end.
#include "Frontend/CrashRecovery.h"

#include "Catch.h"

#include <csignal>
#include <stdexcept>

using namespace cu2cpp;

TEST_CASE("work that ends well has no fault") {
  bool ran = false;
  CHECK_FALSE(runWithCrashRecovery([&] { ran = true; }));
  CHECK(ran);
}

TEST_CASE("an exception is our fault, and a limit is not") {
  const std::optional<Fault> thrown =
      runWithCrashRecovery([] { throw std::logic_error("broken"); });
  REQUIRE(thrown);
  CHECK(thrown->isOurs);
  CHECK(thrown->cause == "broken");

  const std::optional<Fault> refused = runWithCrashRecovery([] { giveUp("too much"); });
  REQUIRE(refused);
  CHECK_FALSE(refused->isOurs);
  CHECK(refused->cause == "too much");
}

TEST_CASE("a signal is our fault, each time") {
  for (int round = 0; round < 2; ++round) {
    const std::optional<Fault> fault = runWithCrashRecovery([] { std::raise(SIGTRAP); });
    REQUIRE(fault);
    CHECK(fault->isOurs);
  }
}
