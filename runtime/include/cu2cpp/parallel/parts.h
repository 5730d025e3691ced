// Runs the parts of a device-wide algorithm of CUB or Thrust as the blocks of a kernel. So they
// keep stream order, can be captured, and run their functors as device code.
#pragma once

#include "../../cuda_runtime.h"
#include "../abi.h"
#include "../device_code.h"
#include "../fast_math.h"
#include "../sides.h"

#include <type_traits>

namespace cu2cpp {
namespace parallel {

/// A negative count of the caller's arrives as a huge one, and stands for no elements.
__host__ __device__ inline size_t notNegative(size_t count) {
  return ptrdiff_t(count) < 0 ? 0 : count;
}

/// Cuts [0, count) into parts of one size, but for the last. The cuts depend on the count alone, so
/// results do not depend on the number of threads.
struct Split {
  static constexpr size_t kMostParts = 1024, kUsualLeast = 2048;

  __host__ __device__ explicit Split(size_t elements, size_t least = kUsualLeast,
                                     size_t mostParts = kMostParts)
      : count(notNegative(elements)), size(least) {
    const size_t smallParts = (count + least - 1) / least;
    room = smallParts < mostParts ? smallParts : mostParts;
    while (size * mostParts < count)
      size *= 2;
    parts = (count + size - 1) / size;
  }

  size_t count, size, parts;
  /// The most parts of any count up to this one. Temporary storage goes by it, since programs size
  /// that once for their largest input.
  size_t room;
};

/// In place of a stream: the calling thread does the work at once.
__host__ __device__ inline cudaStream_t noStream() { return reinterpret_cast<cudaStream_t>(-1); }

template <class Work> struct PartKernel {
  Split split;
  Work work;

  CU2CPP_DEVICE_ENTRY __attribute__((noinline)) static void
  runBlocks(const void *arguments, uint64_t first, uint64_t count) {
    assumeOnDevice();
#ifdef CU2CPP_FLUSH_IN_ALGORITHMS // The translator has found no doubles in any of this file's.
    const FlushSubnormals flushing;
#endif
    alignas(PartKernel) unsigned char bytes[sizeof(PartKernel)]; // Copied as any argument is.
    __builtin_memcpy(bytes, arguments, sizeof bytes);
    PartKernel &self = *reinterpret_cast<PartKernel *>(bytes);
    for (size_t part = first; part < first + count; ++part) {
      const size_t begin = part * self.split.size, left = self.split.count - begin;
      self.work(part, begin, begin + (left < self.split.size ? left : self.split.size));
    }
  }
  static void runThread(const void *arguments) { runBlocks(arguments, builtin::blockIdx.x, 1); }
  static RunBlocks choose(const void *, const dim3 &, const dim3 &) { return runBlocks; }

  static const Kernel &ownKernel() {
    static constexpr Parameter kParameter = {0, sizeof(PartKernel)};
    static constexpr Kernel kKernel = {
        "a CUB or Thrust algorithm", Site::here(), 0,     0, false, 1, &kParameter,
        sizeof(PartKernel),          runThread,    choose};
    return kKernel;
  }
};

/// Queues `work(part, begin, end)` for each part. A failure is left as the last error.
template <class Work>
__host__ __device__ void forParts(cudaStream_t stream, Split split, Work work) {
  using Self = PartKernel<Work>;
  if (split.parts == 0)
    return;
  Self self = {split, work};
  if (stream == noStream())
    return Self::runBlocks(&self, 0, split.parts);
  void *arguments[] = {&self};
  configure(unsigned(split.parts), 1, 0, stream);
  const Kernel &kernel = detail::kernelToRun<Self, Self::ownKernel>();
  launchConfigured(&kernel, kernel, arguments);
}

/// Queues `work(index)` for each index. The parts are small, because each call may be long.
template <class Work>
__host__ __device__ void forEach(cudaStream_t stream, size_t count, Work work) {
  forParts(stream, Split(count, 1), [=](size_t, size_t begin, size_t end) mutable {
    for (size_t index = begin; index < end; ++index)
      work(ptrdiff_t(index));
  });
}

/// Queues one call of `work()`.
template <class Work> __host__ __device__ void once(cudaStream_t stream, Work work) {
  forParts(stream, Split(1), [=](size_t, size_t, size_t) mutable { work(); });
}

/// Deals out temporary storage. With no storage it only counts, and algorithms then queue nothing.
class Scratch {
public:
  __host__ __device__ explicit Scratch(void *storage)
      : start_(reinterpret_cast<uintptr_t>(storage)) {}

  template <class T> __host__ __device__ T *take(size_t count) {
    const uintptr_t address = (start_ + bytes_ + kAlignment - 1) / kAlignment * kAlignment;
    bytes_ += kAlignment + notNegative(count) * sizeof(T);
    return reinterpret_cast<T *>(address);
  }
  __host__ __device__ bool onlyCounts() const { return start_ == 0; }
  /// Never zero, so that an allocation of this size is never null.
  __host__ __device__ size_t bytes() const { return bytes_ + 1; }

private:
  static constexpr size_t kAlignment = 256;
  uintptr_t start_;
  size_t bytes_ = 0;
};

} // namespace parallel
} // namespace cu2cpp
