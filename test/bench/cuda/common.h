// Error checking and device buffers for the CUDA benchmarks.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>

#include "../jobs.h"

namespace bench {

inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count_(count) {
    check(cudaMalloc(&data_, bytes()));
    clear();
  }
  explicit DeviceArray(const std::vector<T> &host) : count_(host.size()) {
    check(cudaMalloc(&data_, bytes()));
    check(cudaMemcpy(data_, host.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T *get() const { return data_; }
  void clear() { check(cudaMemset(data_, 0, bytes())); }
  std::vector<T> read() const {
    std::vector<T> host(count_);
    check(cudaMemcpy(host.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return host;
  }

private:
  size_t bytes() const { return count_ * sizeof(T); }
  size_t count_;
  T *data_ = nullptr;
};

} // namespace bench
