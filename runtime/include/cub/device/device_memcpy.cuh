// Copies the bytes of many buffers.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceMemcpy {
  template <class Sources, class Targets, class Sizes>
  CU2CPP_CUB_DEVICE(Batched)(CU2CPP_CUB_STORAGE, Sources sources, Targets targets, Sizes sizes,
                             size_t buffers, cudaStream_t stream = nullptr) {
    return detail::runEach(storage, bytes, buffers, stream, [=](ptrdiff_t buffer) {
      if (const size_t size = sizes[buffer])
        __builtin_memcpy(detail::ValueOf<Targets>(targets[buffer]),
                         detail::ValueOf<Sources>(sources[buffer]), size);
    });
  }
};

} // namespace cub
