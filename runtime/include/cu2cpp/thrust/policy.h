// The execution policies of our back end for Thrust. Thrust's own headers include the files of this
// folder before they declare iterators, so these name little of Thrust outside templates.
#pragma once

#include "../parallel/parts.h"

#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/system/detail/bad_alloc.h>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {
namespace detail {

struct tag;
template <class Derived> struct execution_policy;
template <> struct execution_policy<tag> : thrust::execution_policy<tag> {
  using tag_type = tag;
};
struct tag : execution_policy<tag> {};

template <class Derived> struct execution_policy : thrust::execution_policy<Derived> {
  using tag_type = tag;
  __host__ __device__ operator tag() const { return {}; }
};

/// Where an algorithm runs, and whether the host waits for it even if it needs no result.
struct Queue {
  cudaStream_t stream = nullptr;
  bool waits = true;
};

template <class Derived> struct OnStream : execution_policy<Derived> {
  __host__ __device__ Derived on(cudaStream_t stream) const {
    Derived moved = static_cast<const Derived &>(*this);
    moved.queue.stream = stream;
    return moved;
  }

  Queue queue;
};

struct par_t : OnStream<par_t>, thrust::detail::allocator_aware_execution_policy<OnStream> {
  __host__ __device__ constexpr explicit par_t(bool waits = true) { queue.waits = waits; }
};

template <class Derived> __host__ __device__ Queue givenQueue(const execution_policy<Derived> &) {
  return {};
}
template <class Derived> __host__ __device__ Queue givenQueue(const OnStream<Derived> &policy) {
  return policy.queue;
}

/// In device code, the calling thread does the work.
template <class Policy> __host__ __device__ Queue queueOf(const Policy &policy) {
  return cu2cpp::runsOnDevice() ? Queue{cu2cpp::parallel::noStream(), false} : givenQueue(policy);
}

/// Throws a system_error unless the status is a success. thrust/system/cuda/error.h defines it.
inline void check(cudaError_t status);

inline void finish(Queue queue) {
  if (queue.waits)
    check(cudaStreamSynchronize(queue.stream));
}

/// Throws bad_alloc on the host. Device code sees a null pointer.
inline void checkAllocation(cudaError_t status) {
  if (status == cudaSuccess || cu2cpp::runsOnDevice())
    return;
  cudaGetLastError();
  throw thrust::system::detail::bad_alloc(cudaGetErrorString(status));
}

inline void *allocate(size_t bytes, cudaMemoryType kind = cudaMemoryTypeDevice) {
  void *memory = nullptr;
  checkAllocation(kind == cudaMemoryTypeDevice ? cudaMalloc(&memory, bytes)
                  : kind == cudaMemoryTypeHost ? cudaMallocHost(&memory, bytes)
                                               : cudaMallocManaged(&memory, bytes));
  return memory;
}

/// Device memory for the length of a call, in the order of its stream.
class Temporary {
public:
  explicit Temporary(size_t bytes, Queue queue = {}) : stream_(queue.stream) {
    if (!cu2cpp::runsOnDevice())
      checkAllocation(cudaMallocAsync(&memory_, bytes, stream_));
    else if (cudaMalloc(&memory_, bytes) != cudaSuccess)
      cu2cpp::failLaunch("the device heap has no room for Thrust's temporary storage", "thrust",
                         cu2cpp::Site::here());
  }
  Temporary(const Temporary &) = delete;
  ~Temporary() { cu2cpp::runsOnDevice() ? cudaFree(memory_) : cudaFreeAsync(memory_, stream_); }
  template <class T> T *as() const { return static_cast<T *>(memory_); }

private:
  cudaStream_t stream_;
  void *memory_ = nullptr;
};

} // namespace detail

/// The stream in which a policy's algorithms run. Libraries know it as cuda_cub::stream.
template <class Derived>
__host__ __device__ cudaStream_t stream(const detail::execution_policy<Derived> &policy) {
  const cudaStream_t chosen = detail::givenQueue(static_cast<const Derived &>(policy)).stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return chosen ? chosen : cudaStreamPerThread;
#else
  return chosen ? chosen : cudaStreamLegacy;
#endif
}

using detail::execution_policy;
using detail::tag;
constexpr detail::par_t par, par_nosync(false);

} // namespace cuda
} // namespace system

namespace cuda {
using namespace system::cuda;
} // namespace cuda
namespace cuda_cub = cuda;
THRUST_NAMESPACE_END
