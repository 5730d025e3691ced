// Turns a request into the list of things to do.
#pragma once

#include "Driver/Compilation.h"
#include "Driver/Toolchain.h"

#include <map>

namespace cu2cpp::driver {

/// Text that tools leave in temporary files, to be joined and handed over.
struct Delivery {
  std::vector<Path> parts;
  Path destination;          ///< Empty for the standard output.
  bool phonyTargets = false; ///< The parts are make rules, to be given an empty rule per header.
};

struct Plan {
  std::vector<Words> commands;      ///< In order, until one fails.
  std::vector<Delivery> deliveries; ///< After the commands.
  /// The commands at these positions compile a translated file, whose text may call for others.
  std::map<size_t, Compilation> compilations;
  /// The files that the commands and deliveries leave behind.
  std::vector<Path> outputs;
  /// A static library to delete first, since the archiver would add to it.
  Path staleArchive;
  /// A command that only asks the host compiler about itself, in place of all the above.
  Words question;
  /// The program to run at the end, with its arguments, or nothing.
  Words run;
};

/// Touches no file. Intermediate files go in `scratch` unless they are to be kept. Throws
/// UsageError if the inputs do not fit the goal, which must be one that builds something.
Plan makePlan(const Request &request, const Installation &installation, const Path &scratch);

} // namespace cu2cpp::driver
