// What translated inline PTX calls, beside CUDA's own intrinsics.
#pragma once

#include "hide_macros.inc"

#include "../cuda_runtime.h"
#include "lowered/warp_matrices.h"
#include "ptx/matrices.h"
#include "ptx/registers.h"

#include <time.h>

namespace cu2cpp {
inline namespace v1 {
namespace ptx {

// Integers.

/// Arithmetic on these wraps, and its low bits are right for any narrower type.
template <class T> CU2CPP_DEVICE_PURE uint64_t wide(T x) { return uint64_t(x); }

template <class T> CU2CPP_DEVICE_PURE uint64_t distance(T a, T b) {
  return a < b ? wide(b) - wide(a) : wide(a) - wide(b);
}

template <class T, class From> CU2CPP_DEVICE_PURE T saturated(From x) {
  return T(detail::clamp<__int128_t>(x, detail::kLowest<T>, detail::kHighest<T>));
}

template <class T> CU2CPP_DEVICE_PURE T highProduct(T a, T b) {
  if constexpr (sizeof(T) == 8)
    return T(__uint128_t(a) * __uint128_t(b) >> 64);
  else
    return T(wide(a) * wide(b) >> 8 * sizeof(T));
}

template <class T> CU2CPP_DEVICE_PURE int64_t product24(T a, T b) {
  return int64_t(T(wide(a) << 8) >> 8) * int64_t(T(wide(b) << 8) >> 8);
}

template <class T> __device__ CU2CPP_INLINE T addCarrying(T a, T b, bool carryIn, bool &carry) {
  using Unsigned = std::make_unsigned_t<T>;
  const __uint128_t sum = __uint128_t(Unsigned(a)) + Unsigned(b) + carryIn;
  carry = sum >> 8 * sizeof(T);
  return T(sum);
}

/// The flag is set when nothing was borrowed.
template <class T>
__device__ CU2CPP_INLINE T subtractBorrowing(T a, T b, bool borrow, bool &carry) {
  return addCarrying(a, T(~b), !borrow, carry);
}

/// The running thread's flag, which lasts from one asm statement to the next, and across barriers.
__device__ CU2CPP_INLINE bool &carry() {
  constexpr unsigned kMostThreads = 1024;
  static SharedVariable flags = {"PTX's carry flags", {nullptr, 0}, kMostThreads, 1, 0};
  return static_cast<bool *>(sharedAddress(&flags))[threadRank() % kMostThreads];
}

/// The highest bit that differs from the sign; -1 if there is none.
template <class T> CU2CPP_DEVICE_PURE int highestBit(T x) {
  return 63 - __clzll(x < T(0) ? ~wide(x) : wide(x));
}

template <class T> CU2CPP_DEVICE_PURE T lowBits(unsigned count) {
  return T(~detail::shiftLeft(~uint64_t(0), count));
}

/// The 32-bit instructions read only the low byte of a field's start and length.
template <class T> constexpr unsigned kUsedOfPosition = sizeof(T) == 8 ? ~0u : 0xff;

template <class T> CU2CPP_DEVICE_PURE T extractField(T x, unsigned start, unsigned length) {
  const unsigned used = kUsedOfPosition<T>;
  const T shifted = T(detail::shiftRight(+x, start & used)), mask = lowBits<T>(length & used);
  const bool negative =
      std::is_signed<T>::value && mask && (detail::shiftRight(+shifted, (length & used) - 1) & 1);
  return T(negative ? shifted | ~mask : shifted & mask);
}

template <class T> CU2CPP_DEVICE_PURE T insertField(T field, T x, unsigned start, unsigned length) {
  const unsigned used = kUsedOfPosition<T>;
  const T mask = detail::shiftLeft(lowBits<T>(length & used), start & used);
  return T((x & ~mask) | (detail::shiftLeft(field, start & used) & mask));
}

/// Adds the products of `a`'s `count` parts with `b`'s bytes from `first` on.
template <int count, class A, class B> CU2CPP_DEVICE_PURE uint32_t dot(A a, B b, int first) {
  if constexpr (count == 4)
    return detail::dotOfBytes(a, b);
  uint32_t sum = 0;
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i)
    sum += uint32_t(extractField(a, i * 32 / count, 32 / count)) *
           uint32_t(extractField(b, 8 * (first + i), 8));
  return sum;
}

CU2CPP_DEVICE_PURE uint32_t pickBits(uint32_t which, uint32_t ifSet, uint32_t ifClear) {
  return (which & ifSet) | (~which & ifClear);
}

/// Any function of two bits, given by its truth table.
CU2CPP_DEVICE_PURE uint32_t lookUpBits(uint32_t a, uint32_t b, uint32_t table) {
  return pickBits(a, pickBits(b, -(table >> 3 & 1), -(table >> 2 & 1)),
                  pickBits(b, -(table >> 1 & 1), -(table & 1)));
}

/// The same for three. Hashes inline it thousands of times, and as many loops take minutes to
/// compile.
CU2CPP_DEVICE_PURE uint32_t lookUpBits(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  return pickBits(a, lookUpBits(b, c, table >> 4), lookUpBits(b, c, table));
}

/// The top bit of a selector fills the byte with its sign.
CU2CPP_DEVICE_PURE uint32_t permute(uint32_t a, uint32_t b, uint32_t selector) {
  const uint32_t bytes = __byte_perm(a, b, selector);
  const uint32_t filled = __byte_perm(0xff00, 0, selector >> 3 & 0x1111);
  return (bytes & ~filled) | ((bytes >> 7 & 0x01010101) * 0xff & filled);
}

/// The modes of `prmt`. `selectors` holds one of 16 bits for each value of `choice`'s low two bits.
CU2CPP_DEVICE_PURE uint32_t permuteByMode(uint32_t a, uint32_t b, uint32_t choice,
                                          uint64_t selectors) {
  return __byte_perm(a, b, uint16_t(selectors >> choice % 4 * 16));
}

/// Shifts `a` and then `b`, each saturated to a T, into the low end of `earlier`.
template <class T> CU2CPP_DEVICE_PURE uint32_t packSaturated(int a, int b, uint32_t earlier) {
  constexpr int kBits = tile::Packing<T>::kBits;
  using Limits = tile::Packing<
      std::conditional_t<std::is_class<T>::value, T, tile::Field<kBits, std::is_signed<T>::value>>>;
  const auto push = [](uint32_t word, int x) {
    return word << kBits |
           uint32_t(detail::clamp(x, +Limits::kLowest, +Limits::kHighest)) % (1u << kBits);
  };
  return push(push(earlier, a), b);
}

// Floating point.

CU2CPP_DEVICE_PURE float flush(float x) {
  return math::fabs(x) < __FLT_MIN__ ? math::copysign(0.0f, x) : x;
}
template <class Format> constexpr bool kIsHalf = std::is_same<Format, narrow::Half>::value;
/// The same for a value of a 16-bit format, or for a result that has yet to be rounded to one.
template <class Format, class F> CU2CPP_DEVICE_PURE F flush(F x) {
  // From here up, a result rounds to a normal number even with all the format's digits.
  constexpr F kLeast = kIsHalf<Format> ? F(1 - 1.0 / 4096) / 16384 : F(__FLT_MIN__);
  return math::fabs(x) < kLeast ? math::copysign(F(0), x) : x;
}

// These two replace an infinity with the largest number.
template <class Format> CU2CPP_DEVICE_PURE uint16_t finite(uint16_t bits) {
  return uint16_t(bits - ((bits & 0x7fff) == (kIsHalf<Format> ? 0x7c00 : 0x7f80)));
}
CU2CPP_DEVICE_PURE float finiteTf32(float x) {
  return (math::bitsOf(x) & 0x7f800000) == 0x7f800000
             ? math::fromBits<float>(math::bitsOf(x) - 0x2000)
             : x;
}

template <Rounding mode> CU2CPP_DEVICE_PURE float roundToTf32(float x) {
  return mode == Rounding::rz && x == x ? tile::operand(x) : narrow::toNearestTf32(x);
}

template <class F> CU2CPP_DEVICE_PURE F clampToUnit(F x) { return detail::clamp(x, F(0), F(1)); }
template <class F> CU2CPP_DEVICE_PURE F clampAtZero(F x) { return x <= 0 ? F(0) : x; }

// Memory.

CU2CPP_DEVICE_PURE void *global(uint64_t address) { return reinterpret_cast<void *>(address); }
CU2CPP_DEVICE_PURE uint64_t globalAddress(uint64_t generic) { return generic; }
__device__ CU2CPP_INLINE void *shared(uint64_t address) {
  return __cvta_shared_to_generic(address);
}
__device__ CU2CPP_INLINE uint64_t sharedAddress(uint64_t generic) {
  return __cvta_generic_to_shared(global(generic));
}

template <class T, int count> __device__ CU2CPP_INLINE Pack<T, count> load(const void *address) {
  Pack<T, count> values;
  __builtin_memcpy(&values, address, sizeof values);
  return values;
}
template <class T, int count>
__device__ CU2CPP_INLINE void store(void *address, Pack<T, count> values) {
  __builtin_memcpy(address, &values, sizeof values);
}

template <class T, int count> __device__ CU2CPP_INLINE Pack<T, count> loadOrdered(void *address) {
  Pack<T, count> values;
  for (int i = 0; i < count; ++i)
    __atomic_load(static_cast<T *>(address) + i, values.at + i, __ATOMIC_ACQUIRE);
  return values;
}
template <class T, int count>
__device__ CU2CPP_INLINE void storeOrdered(void *address, Pack<T, count> values) {
  for (int i = 0; i < count; ++i)
    __atomic_store(static_cast<T *>(address) + i, values.at + i, __ATOMIC_RELEASE);
}

template <class T, class Next> __device__ CU2CPP_INLINE T update(void *address, Next next) {
  return detail::atomicUpdate(static_cast<T *>(address), next);
}

/// Adds to the one or two 16-bit floats in a T.
template <class T, class Value>
__device__ CU2CPP_INLINE T addNarrow(void *address, uint32_t addend) {
  using Format = typename Value::Format;
  return update<T>(address, [&](uint32_t old) {
    return T(bothParts([&](int part) {
      return Format::nearest(Format::widen(uint16_t(old >> 16 * part)) +
                             Format::widen(uint16_t(addend >> 16 * part)));
    }));
  });
}

/// Fills `size` bytes: `available` from the source, and then zeros.
__device__ CU2CPP_INLINE void copy(void *to, const void *from, uint32_t size, uint32_t available) {
  available = lesser(available, size);
  CU2CPP_HINT(checking::checkHardwareCopy(to, available > 0 ? from : nullptr, size);)
  if (available > 0)
    __builtin_memcpy(to, from, available);
  __builtin_memset(static_cast<char *>(to) + available, 0, size - available);
  CU2CPP_HINT(checking::noteAsyncCopy(to, size);)
  CU2CPP_HINT(checking::noteAsyncSource(from, available);)
}

// Threads and the machine.

enum class Shuffle { Index, Up, Down, Butterfly };

/// The value, and whether its lane was in range. `limits` packs a segment mask over a last lane.
__device__ inline Pack<uint32_t, 2> shuffle(Shuffle kind, uint32_t value, uint32_t operand,
                                            uint32_t limits, uint32_t mask) {
  const int self = int(lane()), step = int(operand & 31), segment = int(limits >> 8 & 31);
  const int bound = (self & segment) | (int(limits & 31) & ~segment);
  const int source = kind == Shuffle::Up          ? self - step
                     : kind == Shuffle::Down      ? self + step
                     : kind == Shuffle::Butterfly ? self ^ step
                                                  : (self & segment) | (step & ~segment);
  const bool inRange = kind == Shuffle::Up ? source >= bound : source <= bound;
  return {{__shfl_sync(mask, value, inRange ? source : self), inRange}};
}

__device__ inline uint32_t multiprocessor() {
  return ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) % multiprocessorCount();
}

__device__ inline uint64_t nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return uint64_t(now.tv_sec) * 1000000000 + now.tv_nsec;
}

} // namespace ptx
} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
