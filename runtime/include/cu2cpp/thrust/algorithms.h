// The primitives that a back end owes Thrust, which builds all its other algorithms from them.
#pragma once

#include "../parallel/radix_sort.h"
#include "../parallel/reduce.h"
#include "run.h"
#include "select.h"

#include <thrust/detail/seq.h>

THRUST_NAMESPACE_BEGIN
template <class T> struct less;
template <class T> struct greater;

namespace system {
namespace cuda {
namespace detail {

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

/// Reduces `load(index)` in the type that `op` returns, which may be wider than that of `initial`.
template <class T, class Load, class Op>
T reduceLoaded(Queue queue, size_t count, Load load, T initial, Op given) {
  // Thrust's placeholders, as in `_1 + _2`, take no temporaries.
  auto op = [given](auto left, auto right) mutable { return given(left, right); };
  using Sum = std::decay_t<decltype(op(initial, load(0)))>;
  return compute<T>(queue, [&](cudaStream_t stream, parallel::Scratch &scratch, T *result) {
    parallel::reduce<Sum>(
        stream, scratch, count, [=](ptrdiff_t index) mutable { return Sum(load(index)); }, op,
        [=](const Sum *total) mutable {
          ::new (static_cast<void *>(result)) T(total ? T(op(initial, *total)) : initial);
        });
  });
}

template <class Derived, class In, class T, class Op>
__host__ __device__ T reduce(execution_policy<Derived> &policy, In first, In last, T initial,
                             Op op) {
  return reduceLoaded(
      queueOf(derived_cast(policy)), last - first,
      [in = bare(first)](ptrdiff_t index) { return ValueOf<In>(in[index]); }, initial, op);
}

// Thrust's own forms of the next two convert each term to the type of the initial value.

template <class Derived, class In, class Transform, class T, class Op>
__host__ __device__ T transform_reduce(execution_policy<Derived> &policy, In first, In last,
                                       Transform transform, T initial, Op op) {
  return reduceLoaded(
      queueOf(derived_cast(policy)), last - first,
      [in = bare(first), transform](ptrdiff_t index) mutable {
        ValueOf<In> element = in[index];
        return transform(element);
      },
      initial, op);
}

template <class Derived, class Left, class Right, class T, class Add, class Multiply>
__host__ __device__ T inner_product(execution_policy<Derived> &policy, Left first1, Left last1,
                                    Right first2, T initial, Add add, Multiply multiply) {
  return reduceLoaded(
      queueOf(derived_cast(policy)), last1 - first1,
      [left = bare(first1), right = bare(first2), multiply](ptrdiff_t index) mutable {
        ValueOf<Left> a = left[index];
        ValueOf<Right> b = right[index];
        return multiply(a, b);
      },
      initial, add);
}

/// Thrust's own reads the element before the first.
template <class Derived, class In, class Equal>
__host__ __device__ typename std::iterator_traits<In>::difference_type
unique_count(execution_policy<Derived> &policy, In first, In last, Equal equal) {
  return reduceLoaded(queueOf(derived_cast(policy)), last - first, startingRun(first, equal),
                      ptrdiff_t(0), [](ptrdiff_t left, ptrdiff_t right) { return left + right; });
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
