// What a harness for libFuzzer defines, and what harnesses share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// The input up to its first zero byte, which no command line or string literal of ours holds.
inline std::string textOf(const uint8_t *data, size_t size) {
  const std::string all(data, data + size);
  return all.substr(0, all.find('\0'));
}

inline void require(bool holds, const char *property) {
  if (holds)
    return;
  std::fprintf(stderr, "this does not hold: %s\n", property);
  std::abort();
}
