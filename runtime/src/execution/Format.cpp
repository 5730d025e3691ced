// Reads the format of a device printf.
#include "execution/Format.h"

#include <algorithm>
#include <cstring>

namespace cu2cpp::runtime {

int countArguments(const char *format) {
  int count = 0;
  while ((format = std::strchr(format, '%')) != nullptr) {
    const char *conversion = format + 1 + std::strspn(format + 1, "-+ #0123456789.*hlzjtL");
    if (*conversion == '\0')
      break;
    count += int(std::count(format, conversion, '*')) + int(*conversion != '%');
    format = conversion + 1;
  }
  return count;
}

} // namespace cu2cpp::runtime
