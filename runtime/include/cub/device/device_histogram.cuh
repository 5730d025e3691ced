// Device-wide histograms of one channel. Samples outside the levels are not counted.
#pragma once

#include "../../cu2cpp/library_flushing.h"
#include "../detail/device.cuh"

namespace cub {

struct DeviceHistogram {
  template <class In, class Counter, class Level>
  CU2CPP_CUB_DEVICE(HistogramEven)(CU2CPP_CUB_STORAGE, In in, Counter *bins, int levels,
                                   Level lower, Level upper, size_t count,
                                   cudaStream_t stream = nullptr) {
    using T = std::common_type_t<Level, detail::ValueOf<In>>;
    return countSamples(storage, bytes, bins, levels - 1, count, stream, [=](ptrdiff_t index) {
      const T sample = CU2CPP_FLUSHED(detail::ValueOf<In>(in[index]));
      if (!(sample >= T(lower) && sample < T(upper)))
        return -1;
      if constexpr (std::is_integral<T>::value)
        return int((uint64_t(sample) - uint64_t(lower)) * (levels - 1) /
                   (uint64_t(upper) - uint64_t(lower)));
      else
        return CUB_MIN(levels - 2,
                       int((sample - T(lower)) * (T(levels - 1) / (T(upper) - T(lower)))));
    });
  }

  /// Bin i is [bounds[i], bounds[i + 1]).
  template <class In, class Counter, class Level>
  CU2CPP_CUB_DEVICE(HistogramRange)(CU2CPP_CUB_STORAGE, In in, Counter *bins, int levels,
                                    const Level *bounds, size_t count,
                                    cudaStream_t stream = nullptr) {
    return countSamples(storage, bytes, bins, levels - 1, count, stream, [=](ptrdiff_t index) {
      const Level sample = Level(detail::ValueOf<In>(in[index]));
      int low = 0, high = levels;
      while (low < high) {
        const int middle = (low + high) / 2;
        if (CU2CPP_FLUSHING(sample, <, bounds[middle]))
          high = middle;
        else
          low = middle + 1;
      }
      return low < levels ? low - 1 : -1;
    });
  }

private:
  /// `binOf(index)` is -1 for a sample that no bin holds.
  template <class Counter, class BinOf>
  CU2CPP_CUB_DEVICE(countSamples)(CU2CPP_CUB_STORAGE, Counter *bins, int binCount, size_t count,
                                  cudaStream_t stream, BinOf binOf) {
    if (binCount < 0)
      return cudaErrorInvalidValue;
    constexpr size_t kMostParts = 64;
    const detail::parallel::Split split(count, detail::parallel::Split::kUsualLeast + binCount,
                                        kMostParts);
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      Counter *const partial = scratch.take<Counter>(split.room * binCount);
      if (scratch.onlyCounts())
        return;
      detail::parallel::forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
        Counter *const own = partial + part * binCount;
        for (int bin = 0; bin < binCount; ++bin)
          own[bin] = 0;
        for (size_t index = begin; index < end; ++index) {
          const int bin = binOf(ptrdiff_t(index));
          if (bin >= 0)
            ++own[bin];
        }
      });
      detail::parallel::forEach(stream, binCount, [=](ptrdiff_t bin) {
        bins[bin] = 0;
        for (size_t part = 0; part < split.parts; ++part)
          bins[bin] += partial[part * binCount + bin];
      });
    });
  }
};

} // namespace cub
