// A printf format is read no further than its end, and counted as the C library counts it.
#include "execution/Format.h"
#include "Harness.h"

#include <printf.h>

#include <regex>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const std::regex wellFormed(
      R"(([^%]|%%|%[-+ #0]*(\*|[1-9]\d{0,3})?(\.(\*|\d{0,4}))?(hh?|ll?|[zjtL])?[cdiouxXpeEfFgGaAs])*)");
  const std::string format = textOf(data, size);
  const int count = cu2cpp::runtime::countArguments(format.c_str());
  require(count >= 0 && size_t(count) <= format.size(), "each argument has a character");
  if (format.size() <= 100 && std::regex_match(format, wellFormed))
    require(size_t(count) == parse_printf_format(format.c_str(), 0, nullptr), "the counts agree");
  return 0;
}
