#include "Driver/Fallback.h"

#include "Driver/Error.h"
#include "Driver/Process.h"

#include <iostream>
#include <sstream>

namespace cu2cpp::driver {
namespace {

std::string firstError(const std::string &report) {
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);)
    if (const size_t at = line.find("error: "); at != std::string::npos)
      return line.replace(at, std::string_view("error").size(), "note") + '\n';
  return "";
}

} // namespace

bool compileWithFallback(const Words &command, const Compilation &compilation,
                         const Path &scratch) {
  if (readText(compilation.file).find("#if CU2CPP_LOWERED(") == std::string::npos)
    return runTool(command);

  // Held back, since errors that the second attempt does not repeat are not the user's.
  const Path report = scratch / "compiler-messages";
  try {
    if (runTool(command, report)) {
      std::cerr << readText(report);
      return true;
    }
  } catch (const BuildError &) { // NOLINT(bugprone-empty-catch): a crash is worth a retry too.
  }
  Words plain = command;
  plain.emplace_back("-DCU2CPP_NO_LOWERED_FORMS");
  if (!runTool(plain))
    return false;
  std::cerr << compilation.source.string()
            << ": remark: a lowered form did not compile, so the kernels of this file run as "
               "written, which is slower; please report this [lowering-failed]\n"
            << firstError(readText(report));
  return true;
}

} // namespace cu2cpp::driver
