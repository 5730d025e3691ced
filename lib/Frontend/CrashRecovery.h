// Turns a crash, a stack overflow or a lack of memory into a report that names a source line.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace clang {
class Preprocessor;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace cu2cpp {

struct Fault {
  bool isOurs; ///< A defect of the translator, as opposed to input past a limit.
  std::string cause;
  std::string file; ///< What was being worked on; empty if that is not known.
  unsigned line = 0, column = 0;
};

/// Runs `work` on a thread with a large stack. After a fault, no destructor on that stack has run.
std::optional<Fault> runWithCrashRecovery(const std::function<void()> &work);

/// Ends the work that this thread is running, because its input is past a limit.
[[noreturn]] void giveUp(const std::string &cause);

/// Say where to place a fault: wherever this preprocessor is reading, or at a location.
void workingOn(const clang::Preprocessor &preprocessor);
void workingOn(const clang::SourceManager &sources, clang::SourceLocation location);

/// Call before what was passed to workingOn() is destroyed.
void workingOnNothing();

} // namespace cu2cpp
