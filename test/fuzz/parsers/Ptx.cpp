// Any inline PTX gives an error, or one line of C++ whose brackets match.
#include "Ptx/Ptx.h"
#include "Harness.h"

#include <algorithm>
#include <array>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const cu2cpp::PtxTranslation result = cu2cpp::translatePtx(
      textOf(data, size),
      {{"=r", "a"}, {"r", "b"}, {"l", "c"}, {"+f", "d"}, {"d", "e"}, {"=h", "f"}, {"n", "g"}});
  if (!result.error.empty())
    return 0;
  const std::string &code = result.statements;
  require(code.find_first_of("\n\r\"\\#") == std::string::npos, "no text escapes from the C++");
  for (const char *pair : std::array{"()", "[]", "{}"})
    require(std::ranges::count(code, pair[0]) == std::ranges::count(code, pair[1]),
            "brackets match");
  require(!result.effects.empty(), "the effects are named");
  return 0;
}
