// Reads nvcc's command line: words -> Request.
#pragma once

#include "Driver/Files.h"
#include "Driver/Request.h"

namespace cu2cpp::driver {

/// `arguments` does not include the program's name. Preprocessor options that are addressed to the
/// host compiler end up with the others, since the translator needs them too. Throws UsageError,
/// or BuildError if an options file cannot be read.
Request parseCommandLine(const Words &arguments);

/// Reads a command that a build has recorded for nvcc, cu2cc, clang or g++, which ran in `folder`.
/// It passes over the options that cu2cc would refuse, and keeps all the words that it does not
/// know as host flags. Commas part the values of an option if `forNvcc`, or after `-x cu`.
Request parseRecordedCommand(const Words &arguments, const Path &folder, bool forNvcc);

} // namespace cu2cpp::driver
