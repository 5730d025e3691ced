// Any command line of cu2cc's gives a plan or one of the driver's errors.
#include "Driver/CommandLine.h"
#include "Driver/Error.h"
#include "Driver/Plan.h"
#include "Harness.h"

using namespace cu2cpp::driver;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string text = textOf(data, size);
  if (text.find('/') != std::string::npos)
    return -1; // Options files are opened, so they must lie in the current folder.
  try {
    const Words words = splitWords(text);
    require(splitWords(joinWords(words)) == words, "joined words split into the same words");
    const Request request = parseCommandLine(words);
    if (request.goal < Goal::Dependencies)
      return 0;
    if (hostCompiler(request).isClang)
      return 0; // Planning would start that program, to ask for its version.
    for (const Words &command : makePlan(request, {"cu2cpp", "kit", "clang++"}, "tmp").commands)
      require(!command.empty(), "a command names a program");
  } catch (const UsageError &error) {
    require(*error.what() != '\0', "an error has a message");
  } catch (const BuildError &error) {
    require(*error.what() != '\0', "an error has a message");
  }
  return 0;
}
