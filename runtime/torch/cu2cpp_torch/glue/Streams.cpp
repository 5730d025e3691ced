// What c10/cuda/CUDAStream.h declares. A stream's id is its handle, so the default stream's is 0.
#include "Streams.h"

#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace c10::cuda {
namespace {

thread_local std::array<cudaStream_t, C10_COMPILE_TIME_MAX_GPUS> currentStreams{};
std::atomic<bool> sawSideStream = false;

DeviceIndex resolve(DeviceIndex device) {
  if (device == -1)
    device = current_device();
  TORCH_CHECK(hasPrimaryContext(device), "there is no CUDA device ", int(device));
  return device;
}

/// PyTorch never destroys a stream, so it hands out a few in turn.
struct StreamPool {
  std::array<cudaStream_t, 32> streams{};
  size_t next = 0;
};

} // namespace

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }

bool CUDAStream::query() const {
  const CUDAGuard guard(device_index());
  const cudaError_t status = cudaStreamQuery(stream());
  if (status != cudaErrorNotReady)
    C10_CUDA_CHECK(status);
  return status == cudaSuccess;
}

void CUDAStream::synchronize() const {
  const CUDAGuard guard(device_index());
  C10_CUDA_CHECK(cudaStreamSynchronize(stream()));
}

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex device) {
  if (stream)
    sawSideStream.store(true, std::memory_order_relaxed);
  return CUDAStream(CUDAStream::UNCHECKED, Stream(Stream::UNSAFE, Device(kCUDA, device),
                                                  reinterpret_cast<StreamId>(stream)));
}

CUDAStream getStreamFromPool(const int priority, DeviceIndex device) {
  static std::mutex mutex;
  static std::map<std::pair<DeviceIndex, int>, StreamPool> pools;
  device = resolve(device);
  const int level = std::clamp(priority, 1 - max_compile_time_stream_priorities, 0);
  const std::lock_guard lock(mutex);
  StreamPool &pool = pools[{device, level}];
  cudaStream_t &stream = pool.streams[pool.next++ % pool.streams.size()];
  if (!stream) {
    const CUDAGuard guard(device);
    C10_CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, level));
  }
  return getStreamFromExternal(stream, device);
}

CUDAStream getStreamFromPool(const bool isHighPriority, DeviceIndex device) {
  return getStreamFromPool(isHighPriority ? 1 - max_compile_time_stream_priorities : 0, device);
}

CUDAStream getDefaultCUDAStream(DeviceIndex device) {
  return getStreamFromExternal(nullptr, resolve(device));
}

CUDAStream getCurrentCUDAStream(DeviceIndex device) {
  device = resolve(device);
  return getStreamFromExternal(currentStreams[device], device);
}

void setCurrentCUDAStream(CUDAStream stream) {
  currentStreams[resolve(stream.device_index())] = stream.stream();
}

std::ostream &operator<<(std::ostream &out, const CUDAStream &stream) {
  return out << stream.unwrap();
}

} // namespace c10::cuda

bool cu2cpp::pytorch::hasSideStreams() { return c10::cuda::sawSideStream; }
