// The difference between each element and its neighbour. One that has no neighbour is copied.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceAdjacentDifference {
#define CU2CPP_CUB_SUBTRACT(name, offset)                                                          \
  template <class In, class Out, class Op = Difference>                                            \
  CU2CPP_CUB_DEVICE(name##Copy)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count, Op op = {},      \
                                cudaStream_t stream = nullptr) {                                   \
    return subtract<offset>(storage, bytes, in, out, count, op, stream);                           \
  }                                                                                                \
  template <class Data, class Op = Difference>                                                     \
  CU2CPP_CUB_DEVICE(name)(CU2CPP_CUB_STORAGE, Data data, size_t count, Op op = {},                 \
                          cudaStream_t stream = nullptr) {                                         \
    return subtract<offset>(storage, bytes, data, data, count, op, stream);                        \
  }
  CU2CPP_CUB_SUBTRACT(SubtractLeft, -1)
  CU2CPP_CUB_SUBTRACT(SubtractRight, 1)
#undef CU2CPP_CUB_SUBTRACT

private:
  template <int Offset, class In, class Out, class Op>
  CU2CPP_CUB_DEVICE(subtract)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count, Op op,
                              cudaStream_t stream) {
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      auto *const copy = detail::copyOf(stream, scratch, in, count);
      detail::parallel::forEach(stream, scratch.onlyCounts() ? 0 : count,
                                [=](ptrdiff_t index) mutable {
                                  if (size_t(index + Offset) < count)
                                    out[index] = op(copy[index], copy[index + Offset]);
                                  else
                                    out[index] = copy[index];
                                });
    });
  }
};

} // namespace cub
