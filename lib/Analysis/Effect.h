// What running a piece of device code may do, as plain data.
#pragma once

namespace cu2cpp {

/// A set of the flags below.
using Effects = unsigned;

namespace effect {
constexpr Effects kReads = 1U << 0;     ///< Memory other than its own variables and arguments.
constexpr Effects kWrites = 1U << 1;    ///< Likewise.
constexpr Effects kThreadIdx = 1U << 2; ///< Reads threadIdx.
constexpr Effects kBlockIdx = 1U << 3;  ///< Reads blockIdx, blockDim or gridDim.
constexpr Effects kShared = 1U << 4;    ///< Names a __shared__ variable.
constexpr Effects kAtomic = 1U << 5;
constexpr Effects kFence = 1U << 6;
constexpr Effects kOpaque = 1U << 7;   ///< Such as printf: anything but waiting.
constexpr Effects kVolatile = 1U << 8; ///< Accesses volatile memory.
constexpr Effects kBarrier = 1U << 9;
constexpr Effects kWarp = 1U << 10;    ///< Waits for lanes of its warp.
constexpr Effects kSpins = 1U << 11;   ///< Waits in some other way, such as a loop on a flag.
constexpr Effects kUnknown = 1U << 12; ///< Calls code that we cannot see.
constexpr Effects kLoop = 1U << 13;
constexpr Effects kAccumulates = 1U << 14; ///< Adds to a total that a lowered form keeps.
constexpr Effects kRecursive = 1U << 15;
constexpr Effects kStaticLocal = 1U << 16;
/// Uses what an atomic gives back. An atomic function does not have this itself; its caller may.
constexpr Effects kUsesAtomic = 1U << 17;
constexpr Effects kPerStrip = 1U << 18; ///< A lowered form does it once for a whole strip.

/// The thread may have to wait for others, which then must be able to run.
constexpr Effects kCooperates = kVolatile | kBarrier | kWarp | kSpins | kUnknown;
/// It matters how often the code runs.
constexpr Effects kSideEffects =
    kWrites | kAtomic | kFence | kOpaque | kCooperates | kAccumulates | kPerStrip;
} // namespace effect

} // namespace cu2cpp
