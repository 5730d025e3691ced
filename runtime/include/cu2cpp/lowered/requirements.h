// The tests that a launch must pass for a lowered form to be right.
#pragma once

#include "../abi.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

/// The values that an integer expression takes over a launch.
struct Interval {
  /// A double is exact up to here. Past it, nothing is known.
  static constexpr double kExact = 9e15;

  explicit Interval(double value) : Interval(value, value) {}
  Interval(double low, double high) : low(low), high(high) {
    if (!(low > -kExact && high < kExact))
      this->low = -(this->high = 1e30);
  }
  Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
  Interval operator-(Interval other) const { return {low - other.high, high - other.low}; }
  /// For values that are not negative, and one positive divisor.
  Interval operator/(Interval other) const { return {0, high / other.low}; }
  Interval operator*(Interval other) const {
    const double products[] = {low * other.high, high * other.low, high * other.high};
    Interval result(low * other.low);
    for (const double product : products)
      result = {product < result.low ? product : result.low,
                product > result.high ? product : result.high};
    return result;
  }
  double low, high;
};

/// The intervals of the built-in variables.
struct Extents {
  struct Axes {
    Interval x, y, z;
  };
  static Axes below(dim3 size) { return {{0, size.x - 1.0}, {0, size.y - 1.0}, {0, size.z - 1.0}}; }
  static Axes exactly(dim3 size) { return {Interval(size.x), Interval(size.y), Interval(size.z)}; }
  Extents(dim3 grid, dim3 block)
      : threadIdx(below(block)), blockIdx(below(grid)), blockDim(exactly(block)),
        gridDim(exactly(grid)), thread(0, block.x * block.y * block.z - 1) {}
  Axes threadIdx, blockIdx, blockDim, gridDim;
  Interval thread;
};

/// Whether every value is one of type T, and with `Natural` not negative.
template <class T, bool Natural = false> bool fits(Interval values) {
  constexpr bool kSigned = std::is_signed<T>::value;
  constexpr double kLimit = sizeof(T) > 4 ? Interval::kExact
                            : kSigned     ? 2147483648.0
                                          : 4294967296.0;
  return values.high < kLimit && values.low >= (kSigned && !Natural ? -kLimit : 0);
}

/// Whether an int, with room for a stride of 64 over 2^20 threads, can index any array of such
/// elements, or at least the one that `array` points into.
inline bool intCanIndex(size_t elementBytes, const volatile void *array = nullptr) {
  constexpr size_t kMostElements = (size_t(1) << 31) - (size_t(1) << 27);
  if (largestAllocation() / elementBytes < kMostElements)
    return true;
  const Span span = allocationAround(array);
  // A pointer to the start of one array may also be the end of another.
  const Span before =
      allocationAround(static_cast<const volatile char *>(array) - (array != nullptr));
  return span.begin != 0 && (before.end - before.begin) / elementBytes < kMostElements &&
         (span.end - span.begin) / elementBytes < kMostElements;
}

/// Whether no element can be reached from both.
inline bool disjoint(const volatile void *a, const volatile void *b) {
  if (!a || !b)
    return true;
  const Span first = allocationAround(a), second = allocationAround(b);
  // A pointer to the end of one object may also be the start of the next.
  return first.begin != 0 && second.begin != 0 && first.begin != second.begin &&
         uintptr_t(a) != second.end && uintptr_t(b) != first.end;
}

} // namespace v1
} // namespace cu2cpp
