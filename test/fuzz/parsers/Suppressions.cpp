// A file of suppressions is refused at one of its lines, or else is read as it was written.
#include "checking/Suppressions.h"
#include "Harness.h"

#include <algorithm>
#include <sstream>

using namespace cu2cpp::runtime::checker;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string text(data, data + size);
  std::istringstream input(text);
  try {
    for (const Suppression &one : parseSuppressions(input)) {
      require(!one.place.empty() && text.find(one.place) != std::string::npos,
              "the place is a part of the text");
      if (one.place.find_first_of("[\\") == std::string::npos)
        require(one.covers("folder/" + one.place, 1), "a plain place covers itself");
    }
  } catch (const BadSuppression &error) {
    require(error.line >= 1 && error.line <= std::ranges::count(text, '\n') + 1,
            "the error is on a line of the file");
  }
  return 0;
}
