// Selections and partitions, which read each element once and call the predicate once for it.
// Thrust's own go through arrays of flags and places, and its partitions ask two or three times.
#pragma once

#include "../parallel/select.h"
#include "run.h"

THRUST_NAMESPACE_BEGIN
template <class First, class Second> struct pair;

namespace system {
namespace cuda {
namespace detail {

struct StoreAt {
  __device__ void operator()(ptrdiff_t count) const { *result = count; }
  ptrdiff_t *result;
};

/// Runs `algorithm(stream, scratch, finish)` on `count` elements, and returns the number that it
/// passes to `finish`.
template <class Algorithm>
ptrdiff_t countOutputs(Queue queue, ptrdiff_t count, const Algorithm &algorithm) {
  if (count <= 0)
    return 0;
  return compute<ptrdiff_t>(
      queue, [&](cudaStream_t stream, parallel::Scratch &scratch, ptrdiff_t *result) {
        algorithm(stream, scratch, StoreAt{result});
      });
}

/// Runs a parallel::partition of [first, last), and returns how many elements pass `test(index)`.
template <class In, class Test, class Place, class PlaceOther = parallel::DropOthers>
ptrdiff_t partitionBy(Queue queue, In first, In last, Test test, Place place,
                      PlaceOther placeOther = {}) {
  using T = ValueOf<In>;
  return countOutputs(queue, last - first,
                      [&](cudaStream_t stream, parallel::Scratch &scratch, StoreAt finish) {
                        parallel::partition<T>(
                            stream, scratch, last - first,
                            [in = bare(first)](ptrdiff_t index) { return T(in[index]); },
                            [test](T &, ptrdiff_t index) mutable { return test(index); }, place,
                            placeOther, finish);
                      });
}

/// The test of whether `predicate` gives `wanted` for an element of the stencil.
template <class Stencil, class Predicate>
auto asking(Stencil stencil, Predicate predicate, bool wanted = true) {
  return [stencil = bare(stencil), call = wrapped_function<Predicate, bool>(predicate),
          wanted](ptrdiff_t index) mutable { return call(stencil[index]) == wanted; };
}

/// The test of whether an element differs from the one before it.
template <class In, class Equal> auto startingRun(In first, Equal equal) {
  return [in = bare(first), call = wrapped_function<Equal, bool>(equal)](ptrdiff_t index) mutable {
    return index == 0 || !call(in[index - 1], in[index]);
  };
}

template <class Out> auto placingAt(Out result) {
  return [out = bare(result)](ptrdiff_t rank, auto &element) mutable { out[rank] = element; };
}

template <class Derived, class In, class Stencil, class Out, class Predicate>
__host__ __device__ Out copy_if(execution_policy<Derived> &policy, In first, In last,
                                Stencil stencil, Out result, Predicate predicate) {
  return result + partitionBy(queueOf(derived_cast(policy)), first, last,
                              asking(stencil, predicate), placingAt(result));
}

template <class Derived, class Data, class Stencil, class Predicate>
__host__ __device__ Data remove_if(execution_policy<Derived> &policy, Data first, Data last,
                                   Stencil stencil, Predicate predicate) {
  return first + partitionBy(queueOf(derived_cast(policy)), first, last,
                             asking(stencil, predicate, false), placingAt(first));
}

template <class Derived, class Data, class Predicate>
__host__ __device__ Data remove_if(execution_policy<Derived> &policy, Data first, Data last,
                                   Predicate predicate) {
  return detail::remove_if(policy, first, last, first, predicate);
}

template <class Derived, class In, class Out, class Equal>
__host__ __device__ Out unique_copy(execution_policy<Derived> &policy, In first, In last,
                                    Out result, Equal equal) {
  return result + partitionBy(queueOf(derived_cast(policy)), first, last, startingRun(first, equal),
                              placingAt(result));
}

template <class Derived, class Data, class Equal>
__host__ __device__ Data unique(execution_policy<Derived> &policy, Data first, Data last,
                                Equal equal) {
  return detail::unique_copy(policy, first, last, first, equal);
}

template <class Derived, class Keys, class Values, class KeysOut, class ValuesOut, class Equal,
          class Op>
__host__ __device__ thrust::pair<KeysOut, ValuesOut>
reduce_by_key(execution_policy<Derived> &policy, Keys first, Keys last, Values values,
              KeysOut keysOut, ValuesOut valuesOut, Equal equal, Op op) {
  const ptrdiff_t runs =
      countOutputs(queueOf(derived_cast(policy)), last - first,
                   [&](cudaStream_t stream, parallel::Scratch &scratch, StoreAt finish) {
                     parallel::reduceRuns<ValueOf<Keys>, ValueOf<Values>>(
                         stream, scratch, last - first, bare(first), bare(values), bare(keysOut),
                         bare(valuesOut), equal, op, finish);
                   });
  return {keysOut + runs, valuesOut + runs};
}

template <class Derived, class Keys, class Values, class KeysOut, class ValuesOut, class Equal>
__host__ __device__ thrust::pair<KeysOut, ValuesOut>
unique_by_key_copy(execution_policy<Derived> &policy, Keys first, Keys last, Values values,
                   KeysOut keysOut, ValuesOut valuesOut, Equal equal) {
  const ptrdiff_t runs =
      countOutputs(queueOf(derived_cast(policy)), last - first,
                   [&](cudaStream_t stream, parallel::Scratch &scratch, StoreAt finish) {
                     parallel::selectFirstOfRuns<ValueOf<Keys>, ValueOf<Values>>(
                         stream, scratch, last - first, bare(first), bare(values), bare(keysOut),
                         bare(valuesOut), equal, finish);
                   });
  return {keysOut + runs, valuesOut + runs};
}

template <class Derived, class Keys, class Values, class Equal>
__host__ __device__ thrust::pair<Keys, Values> unique_by_key(execution_policy<Derived> &policy,
                                                             Keys first, Keys last, Values values,
                                                             Equal equal) {
  return detail::unique_by_key_copy(policy, first, last, values, first, values, equal);
}

template <class Derived, class In, class Stencil, class Kept, class Others, class Predicate>
__host__ __device__ thrust::pair<Kept, Others>
stable_partition_copy(execution_policy<Derived> &policy, In first, In last, Stencil stencil,
                      Kept keptOut, Others othersOut, Predicate predicate) {
  const ptrdiff_t kept = partitionBy(
      queueOf(derived_cast(policy)), first, last, asking(stencil, predicate), placingAt(keptOut),
      [others = bare(othersOut)](ptrdiff_t rank, ptrdiff_t, ValueOf<In> &element) mutable {
        others[rank] = element;
      });
  return {keptOut + kept, othersOut + (last - first - kept)};
}

template <class Derived, class In, class Kept, class Others, class Predicate>
__host__ __device__ thrust::pair<Kept, Others>
stable_partition_copy(execution_policy<Derived> &policy, In first, In last, Kept keptOut,
                      Others othersOut, Predicate predicate) {
  return detail::stable_partition_copy(policy, first, last, first, keptOut, othersOut, predicate);
}

/// Unless `Stable`, the elements that fail the predicate end up in reverse, as on a GPU.
template <bool Stable, class Data, class Stencil, class Predicate>
Data partitionInPlace(Queue queue, Data first, Data last, Stencil stencil, Predicate predicate) {
  const auto placeOther = [data = bare(first), count = last - first](
                              ptrdiff_t rank, ptrdiff_t kept, ValueOf<Data> &element) mutable {
    data[Stable ? kept + rank : count - 1 - rank] = element;
  };
  return first +
         partitionBy(queue, first, last, asking(stencil, predicate), placingAt(first), placeOther);
}

#define CU2CPP_THRUST_PARTITION(name, stable)                                                      \
  template <class Derived, class Data, class Stencil, class Predicate>                             \
  __host__ __device__ Data name(execution_policy<Derived> &policy, Data first, Data last,          \
                                Stencil stencil, Predicate predicate) {                            \
    return partitionInPlace<stable>(queueOf(derived_cast(policy)), first, last, stencil,           \
                                    predicate);                                                    \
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
