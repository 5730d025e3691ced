// Starts tools, and leaves nothing behind when interrupted.
#pragma once

#include "Driver/Files.h"
#include "Driver/Words.h"

namespace cu2cpp::driver {

/// A temporary folder. While it exists, a signal that would end this process is passed to the
/// running tool, and takes effect once the destructor has removed the folder.
class Scratch {
public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  const Path &path() const { return path_; }

private:
  Path path_;
};

/// Runs the command with no shell, and returns whether it succeeded; it has then said why not.
/// Throws BuildError if it cannot be started or crashes. Its stderr goes to `messages`, if given.
bool runTool(const Words &command, const Path &messages = {});

/// Runs a short command with no shell, and returns what it wrote to stdout. Throws BuildError if it
/// cannot be started.
std::string outputOf(const Words &command);

/// Makes this process run the command. Throws BuildError if it cannot.
[[noreturn]] void replaceProcess(const Words &command);

} // namespace cu2cpp::driver
