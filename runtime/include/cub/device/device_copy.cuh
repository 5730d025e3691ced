// Copies the elements of many ranges.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceCopy {
  template <class Sources, class Targets, class Counts>
  CU2CPP_CUB_DEVICE(Batched)(CU2CPP_CUB_STORAGE, Sources sources, Targets targets, Counts counts,
                             size_t ranges, cudaStream_t stream = nullptr) {
    return detail::runEach(storage, bytes, ranges, stream, [=](ptrdiff_t range) {
      detail::ValueOf<Sources> from = sources[range];
      detail::ValueOf<Targets> to = targets[range];
      for (ptrdiff_t index = 0, count = counts[range]; index < count; ++index)
        to[index] = from[index];
    });
  }
};

} // namespace cub
