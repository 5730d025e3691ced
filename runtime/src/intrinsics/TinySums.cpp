// Atomic additions of floats in and near the subnormal range.
#include "execution/SharedStorage.h"

#include <cu2cpp/abi.h>
#include <cu2cpp/atomic_sum.h>

#include <bit>
#include <cmath>
#include <limits>

namespace cu2cpp::inline v1::detail {
namespace {

// The processor may be flushing, so subnormal floats go by their bits, which count steps of 2^-149.
constexpr double kStep = 0x1p-149, kLeastNormal = std::numeric_limits<float>::min();
constexpr uint32_t kSign = 1U << 31, kExponent = 0xffU << 23;

double widen(float x, bool flushes) {
  const auto bits = std::bit_cast<uint32_t>(x);
  if ((bits & kExponent) != 0)
    return x;
  const double size = flushes ? 0 : (bits & ~kSign) * kStep;
  return (bits & kSign) != 0 ? -size : size;
}

} // namespace

float addTinyFloats(float a, float b, bool flushes) {
  const double sum = widen(a, flushes) + widen(b, flushes);
  if (std::abs(sum) >= kLeastNormal)
    return float(sum);
  const uint32_t steps = flushes ? 0 : uint32_t(std::abs(sum) / kStep);
  return std::bit_cast<float>(steps | (std::signbit(sum) ? kSign : 0));
}

bool flushesAtomicSums(const void *address) {
  return runsOnDevice() && !runtime::SharedStorage::current().memory().contains(address);
}

} // namespace cu2cpp::inline v1::detail
