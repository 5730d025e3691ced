// Partitions that call the predicate once for each element. Thrust's own call it two or three
// times.
#pragma once

#include "../parallel/reduce.h"
#include "run.h"

THRUST_NAMESPACE_BEGIN
template <class First, class Second> struct pair;

namespace system {
namespace cuda {
namespace detail {

/// Queues `place(index, kept, keptBefore)` for each element, and the count of those kept.
template <class Stencil, class Predicate, class Place>
void partitionBy(cudaStream_t stream, parallel::Scratch &scratch, size_t count, Stencil stencil,
                 Predicate predicate, ptrdiff_t *total, Place place) {
  const bool *const answers =
      parallel::askOnce(stream, scratch, count,
                        [stencil, call = wrapped_function<Predicate, bool>(predicate)](
                            ptrdiff_t index) mutable { return call(stencil[index]); });
  parallel::select(stream, scratch, count, answers,
                   [=](ptrdiff_t index, bool kept, ptrdiff_t keptBefore) mutable {
                     place(index, kept, keptBefore);
                     if (size_t(index) + 1 == count)
                       *total = keptBefore + kept;
                   });
}

template <class Derived, class In, class Stencil, class Kept, class Others, class Predicate>
__host__ __device__ thrust::pair<Kept, Others>
stable_partition_copy(execution_policy<Derived> &policy, In first, In last, Stencil stencil,
                      Kept keptOut, Others othersOut, Predicate predicate) {
  const ptrdiff_t count = last - first;
  const auto place = [in = bare(first), chosen = bare(keptOut), others = bare(othersOut)](
                         ptrdiff_t index, bool kept, ptrdiff_t keptBefore) mutable {
    if (kept)
      chosen[keptBefore] = ValueOf<In>(in[index]);
    else
      others[index - keptBefore] = ValueOf<In>(in[index]);
  };
  const auto algorithm = [&](cudaStream_t stream, parallel::Scratch &scratch, ptrdiff_t *total) {
    partitionBy(stream, scratch, count, bare(stencil), predicate, total, place);
  };
  const ptrdiff_t kept =
      count > 0 ? compute<ptrdiff_t>(queueOf(derived_cast(policy)), algorithm) : 0;
  return {keptOut + kept, othersOut + (count - kept)};
}

template <class Derived, class In, class Kept, class Others, class Predicate>
__host__ __device__ thrust::pair<Kept, Others>
stable_partition_copy(execution_policy<Derived> &policy, In first, In last, Kept keptOut,
                      Others othersOut, Predicate predicate) {
  return detail::stable_partition_copy(policy, first, last, first, keptOut, othersOut, predicate);
}

/// Unless `stable`, the elements that fail the predicate end up in reverse, as on a GPU.
template <class Data, class Stencil, class Predicate>
Data partitionInPlace(Queue queue, bool stable, Data first, Data last, Stencil stencil,
                      Predicate predicate) {
  using T = ValueOf<Data>;
  const ptrdiff_t count = last - first;
  const auto algorithm = [&, data = bare(first)](cudaStream_t stream, parallel::Scratch &scratch,
                                                 ptrdiff_t *total) {
    // The others go in from the far end, since nobody knows yet where they will start.
    T *const parted = scratch.take<T>(count);
    partitionBy(stream, scratch, count, bare(stencil), predicate, total,
                [=](ptrdiff_t index, bool kept, ptrdiff_t keptBefore) {
                  T *place = parted + (kept ? keptBefore : count - 1 - (index - keptBefore));
                  ::new (static_cast<void *>(place)) T(data[index]);
                });
    parallel::forEach(stream, scratch.onlyCounts() ? 0 : count, [=](ptrdiff_t index) {
      data[index] = parted[index < *total || !stable ? index : count - 1 - (index - *total)];
    });
  };
  return count > 0 ? first + compute<ptrdiff_t>(queue, algorithm) : first;
}

#define CU2CPP_THRUST_PARTITION(name, stable)                                                      \
  template <class Derived, class Data, class Stencil, class Predicate>                             \
  __host__ __device__ Data name(execution_policy<Derived> &policy, Data first, Data last,          \
                                Stencil stencil, Predicate predicate) {                            \
    return partitionInPlace(queueOf(derived_cast(policy)), stable, first, last, stencil,           \
                            predicate);                                                            \
  }                                                                                                \
  template <class Derived, class Data, class Predicate>                                            \
  __host__ __device__ Data name(execution_policy<Derived> &policy, Data first, Data last,          \
                                Predicate predicate) {                                             \
    return detail::name(policy, first, last, first, predicate);                                    \
  }
CU2CPP_THRUST_PARTITION(partition, false)
CU2CPP_THRUST_PARTITION(stable_partition, true)
#undef CU2CPP_THRUST_PARTITION

} // namespace detail
} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
