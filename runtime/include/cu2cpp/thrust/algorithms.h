// The primitives that a back end owes Thrust, which builds all its other algorithms from them.
#pragma once

#include "../parallel/reduce.h"
#include "../parallel/sort.h"
#include "copies.h"

#include <thrust/detail/seq.h>

THRUST_NAMESPACE_BEGIN
template <class T> struct less;
template <class T> struct greater;
namespace detail {
/// Passes plain references to a function, in place of Thrust's.
template <class Function, class Result> struct wrapped_function;
} // namespace detail

namespace system {
namespace cuda {
namespace detail {

namespace parallel = cu2cpp::parallel;
using thrust::detail::derived_cast;
using thrust::detail::wrapped_function;

/// Runs `algorithm(stream, scratch)` with the storage that it needs.
template <class Algorithm> void run(Queue queue, const Algorithm &algorithm) {
  parallel::Scratch counted(nullptr);
  algorithm(queue.stream, counted);
  const Temporary storage(counted.bytes(), queue);
  parallel::Scratch scratch(storage.as<void>());
  algorithm(queue.stream, scratch);
  finish(queue);
}

/// Runs `algorithm(stream, scratch, result)`, and returns what it leaves at `result`.
template <class T, class Algorithm> T compute(Queue queue, const Algorithm &algorithm) {
  const Temporary result(sizeof(T), queue);
  run(queue, [&](cudaStream_t stream, parallel::Scratch &scratch) {
    algorithm(stream, scratch, result.as<T>());
  });
  return fetch(result.as<T>(), queue);
}

template <class Derived, class In, class Size, class Function>
__host__ __device__ In for_each_n(execution_policy<Derived> &policy, In first, Size count,
                                  Function function) {
  const Queue queue = queueOf(derived_cast(policy));
  if (count <= 0)
    return first;
  parallel::forEach(queue.stream, count,
                    [in = bare(first), call = wrapped_function<Function, void>(function)](
                        ptrdiff_t index) mutable { call(in[index]); });
  finish(queue);
  return first + count;
}

template <class Derived, class In, class Function>
__host__ __device__ In for_each(execution_policy<Derived> &policy, In first, In last,
                                Function function) {
  return detail::for_each_n(policy, first, last - first, function);
}

template <class Derived, class In, class T, class Op>
__host__ __device__ T reduce(execution_policy<Derived> &policy, In first, In last, T initial,
                             Op op) {
  return compute<T>(queueOf(derived_cast(policy)), [&](cudaStream_t stream,
                                                       parallel::Scratch &scratch, T *result) {
    parallel::reduce<T>(
        stream, scratch, last - first,
        [in = bare(first)](ptrdiff_t index) { return T(ValueOf<In>(in[index])); }, op,
        [=](const T *total) mutable {
          ::new (static_cast<void *>(result)) T(total ? T(op(initial, *total)) : initial);
        });
  });
}

template <class Derived, class In, class Out, class Op>
__host__ __device__ Out inclusive_scan(execution_policy<Derived> &policy, In first, In last,
                                       Out result, Op op) {
  run(queueOf(derived_cast(policy)), [&](cudaStream_t stream, parallel::Scratch &scratch) {
    parallel::inclusiveScan<ValueOf<In>>(stream, scratch, last - first, bare(first), bare(result),
                                         op);
  });
  return result + (last - first);
}

template <class Derived, class In, class Out, class T, class Op>
__host__ __device__ Out exclusive_scan(execution_policy<Derived> &policy, In first, In last,
                                       Out result, T initial, Op op) {
  run(queueOf(derived_cast(policy)), [&](cudaStream_t stream, parallel::Scratch &scratch) {
    parallel::exclusiveScan<T>(stream, scratch, last - first, bare(first), bare(result), op,
                               initial);
  });
  return result + (last - first);
}

/// Numbers in their usual order are sorted by radix, as on a GPU.
template <class Key, class Less> auto orderOf(Less less) {
  constexpr bool kDescending = std::is_same<Less, thrust::greater<Key>>::value;
  if constexpr (std::is_arithmetic<Key>::value && sizeof(Key) <= 8 &&
                (kDescending || std::is_same<Less, thrust::less<Key>>::value))
    return parallel::RadixOrder{0, 8 * sizeof(Key), kDescending};
  else
    return less;
}

template <class Value, class Keys, class Values, class Less>
void sortEntries(Queue queue, Keys keys, size_t count, Values values, Less less) {
  run(queue, [&](cudaStream_t stream, parallel::Scratch &scratch) {
    parallel::sort<ValueOf<Keys>, Value>(stream, scratch, count, keys, keys, values, values,
                                         orderOf<ValueOf<Keys>>(less));
  });
}

template <class Derived, class Keys, class Less>
__host__ __device__ void stable_sort(execution_policy<Derived> &policy, Keys first, Keys last,
                                     Less less) {
  sortEntries<parallel::NoValue>(queueOf(derived_cast(policy)), bare(first), last - first,
                                 parallel::NoValue(), less);
}

template <class Derived, class Keys, class Values, class Less>
__host__ __device__ void stable_sort_by_key(execution_policy<Derived> &policy, Keys first,
                                            Keys last, Values values, Less less) {
  sortEntries<ValueOf<Values>>(queueOf(derived_cast(policy)), bare(first), last - first,
                               bare(values), less);
}

// Thrust's sequential form of these runs on one thread of the device.
#define CU2CPP_THRUST_SEQUENTIAL(name)                                                             \
  template <class Derived, class Left, class Right, class Out, class Less>                         \
  __host__ __device__ Out name(execution_policy<Derived> &policy, Left first1, Left last1,         \
                               Right first2, Right last2, Out result, Less less) {                 \
    return result + compute<ptrdiff_t>(                                                            \
                        queueOf(derived_cast(policy)),                                             \
                        [&](cudaStream_t stream, parallel::Scratch &scratch, ptrdiff_t *count) {   \
                          if (!scratch.onlyCounts())                                               \
                            parallel::once(stream, [=] {                                           \
                              thrust::detail::seq_t sequential;                                    \
                              *count = name(sequential, bare(first1), bare(last1), bare(first2),   \
                                            bare(last2), bare(result), less) -                     \
                                       bare(result);                                               \
                            });                                                                    \
                        });                                                                        \
  }
CU2CPP_THRUST_SEQUENTIAL(merge)
CU2CPP_THRUST_SEQUENTIAL(set_difference)
CU2CPP_THRUST_SEQUENTIAL(set_intersection)
CU2CPP_THRUST_SEQUENTIAL(set_symmetric_difference)
CU2CPP_THRUST_SEQUENTIAL(set_union)
#undef CU2CPP_THRUST_SEQUENTIAL

} // namespace detail
} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
