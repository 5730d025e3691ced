// Makes the comparisons of std::array follow --ftz. Part of the stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "../library_flushing.h"

#include <array>

namespace std {

template <size_t Count>
constexpr bool operator==(const array<float, Count> &a, const array<float, Count> &b) {
  for (size_t i = 0; i != Count; ++i)
    if (CU2CPP_FLUSHING(a[i], !=, b[i]))
      return false;
  return true;
}

#if __cplusplus > 201703L
template <size_t Count>
constexpr partial_ordering operator<=>(const array<float, Count> &a, const array<float, Count> &b) {
  for (size_t i = 0; i != Count; ++i)
    if (CU2CPP_FLUSHING(a[i], !=, b[i]))
      return CU2CPP_FLUSHING(a[i], <=>, b[i]);
  return partial_ordering::equivalent;
}
#else
template <size_t Count>
constexpr bool operator<(const array<float, Count> &a, const array<float, Count> &b) {
  for (size_t i = 0; i != Count; ++i)
    if (CU2CPP_FLUSHING(a[i], <, b[i]) || CU2CPP_FLUSHING(b[i], <, a[i]))
      return a[i] < b[i];
  return false;
}
#endif

} // namespace std

#include "../restore_macros.inc"
