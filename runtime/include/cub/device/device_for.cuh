// Calls a function for each index or element. The forms with storage do not use it.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceFor {
  template <class Index, class Op>
  CU2CPP_CUB_DEVICE(Bulk)(Index count, Op op, cudaStream_t stream = nullptr) {
    detail::parallel::forEach(stream, count > 0 ? size_t(count) : 0,
                              [=](ptrdiff_t index) mutable { op(Index(index)); });
    return cudaGetLastError();
  }
  template <class In, class Count, class Op>
  CU2CPP_CUB_DEVICE(ForEachN)(In first, Count count, Op op, cudaStream_t stream = nullptr) {
    return Bulk(ptrdiff_t(count), [=](ptrdiff_t index) mutable { op(first[index]); }, stream);
  }
  template <class In, class Op>
  CU2CPP_CUB_DEVICE(ForEach)(In first, In last, Op op, cudaStream_t stream = nullptr) {
    return ForEachN(first, last - first, op, stream);
  }
  template <class In, class Count, class Op>
  CU2CPP_CUB_DEVICE(ForEachCopyN)(In first, Count count, Op op, cudaStream_t stream = nullptr) {
    return ForEachN(first, count, [=](detail::ValueOf<In> value) mutable { op(value); }, stream);
  }
  template <class In, class Op>
  CU2CPP_CUB_DEVICE(ForEachCopy)(In first, In last, Op op, cudaStream_t stream = nullptr) {
    return ForEachCopyN(first, last - first, op, stream);
  }

  template <class Index, class Op>
  CU2CPP_CUB_DEVICE(Bulk)(CU2CPP_CUB_STORAGE, Index count, Op op, cudaStream_t stream = nullptr) {
    return storage ? Bulk(count, op, stream) : (bytes = 1, cudaSuccess);
  }
#define CU2CPP_CUB_WITH_STORAGE(name)                                                              \
  template <class In, class End, class Op>                                                         \
  CU2CPP_CUB_DEVICE(name)(CU2CPP_CUB_STORAGE, In first, End end, Op op,                            \
                          cudaStream_t stream = nullptr) {                                         \
    return storage ? name(first, end, op, stream) : (bytes = 1, cudaSuccess);                      \
  }
  CU2CPP_CUB_WITH_STORAGE(ForEach)
  CU2CPP_CUB_WITH_STORAGE(ForEachN)
  CU2CPP_CUB_WITH_STORAGE(ForEachCopy)
  CU2CPP_CUB_WITH_STORAGE(ForEachCopyN)
#undef CU2CPP_CUB_WITH_STORAGE
};

} // namespace cub
