// Device-wide reductions.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceReduce {
  template <class In, class Out, class Op, class Transform, class Initial>
  CU2CPP_CUB_DEVICE(TransformReduce)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count, Op op,
                                     Transform transform, Initial initial,
                                     cudaStream_t stream = nullptr) {
    using Input = std::decay_t<decltype(transform(std::declval<detail::ValueOf<In> &>()))>;
    using T = detail::Accumulator<Op, Initial, Input>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::reduce<T>(
          stream, scratch, count,
          [=](ptrdiff_t index) mutable -> T { return transform(detail::ValueOf<In>(in[index])); },
          op,
          [=](const T *total) mutable { out[0] = total ? T(op(initial, *total)) : T(initial); });
    });
  }

  template <class In, class Out, class Op, class Initial>
  CU2CPP_CUB_DEVICE(Reduce)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count, Op op,
                            Initial initial, cudaStream_t stream = nullptr) {
    return TransformReduce(storage, bytes, in, out, count, op, CastOp<detail::ValueOf<In>>(),
                           initial, stream);
  }

  template <class In, class Out>
  CU2CPP_CUB_DEVICE(Sum)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,
                         cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Sum(),
                  detail::OutputOf<Out, detail::ValueOf<In>>(), stream);
  }
  template <class In, class Out>
  CU2CPP_CUB_DEVICE(Min)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,
                         cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Min(),
                  ::cuda::std::numeric_limits<detail::ValueOf<In>>::max(), stream);
  }
  template <class In, class Out>
  CU2CPP_CUB_DEVICE(Max)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,
                         cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Max(),
                  ::cuda::std::numeric_limits<detail::ValueOf<In>>::lowest(), stream);
  }

// One form writes a KeyValuePair, and the other a value and an index if there is any element.
#define CU2CPP_CUB_ARG(name, ifEmpty)                                                              \
  template <class In, class Out, class Index, class = detail::ValueOf<Index>>                      \
  CU2CPP_CUB_DEVICE(name)(CU2CPP_CUB_STORAGE, In in, Out value, Index index, size_t count,         \
                          cudaStream_t stream = nullptr) {                                         \
    return locate(storage, bytes, in, count, cub::name(), detail::ValueOf<In>(), stream,           \
                  [=](const auto &best) mutable {                                                  \
                    if (count > 0)                                                                 \
                      value[0] = best.value, index[0] = best.key;                                  \
                  });                                                                              \
  }                                                                                                \
  template <class In, class Out>                                                                   \
  CU2CPP_CUB_DEVICE(name)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,                        \
                          cudaStream_t stream = nullptr) {                                         \
    using Pair = detail::OutputOf<Out, KeyValuePair<int, detail::ValueOf<In>>>;                    \
    return locate(storage, bytes, in, count, cub::name(),                                          \
                  ::cuda::std::numeric_limits<detail::ValueOf<In>>::ifEmpty(), stream,             \
                  [=](const auto &best) mutable { out[0] = Pair(best.key, best.value); });         \
  }
  CU2CPP_CUB_ARG(ArgMin, max)
  CU2CPP_CUB_ARG(ArgMax, lowest)
#undef CU2CPP_CUB_ARG

  /// Reduces each run of equal keys.
  template <class Keys, class UniqueKeys, class In, class Out, class RunCount, class Op>
  CU2CPP_CUB_DEVICE(ReduceByKey)(CU2CPP_CUB_STORAGE, Keys keys, UniqueKeys uniqueKeys, In in,
                                 Out out, RunCount runCount, Op op, size_t count,
                                 cudaStream_t stream = nullptr) {
    using Key = detail::ValueOf<Keys>;
    using T = detail::Accumulator<Op, detail::ValueOf<In>, detail::ValueOf<In>>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::reduceRuns<Key, T>(stream, scratch, count, keys, in, uniqueKeys, out,
                                           Equality(), op,
                                           [=](ptrdiff_t runs) mutable { runCount[0] = runs; });
    });
  }

private:
  template <class In, class Op, class T, class Write>
  CU2CPP_CUB_DEVICE(locate)(CU2CPP_CUB_STORAGE, In in, size_t count, Op op, T ifEmpty,
                            cudaStream_t stream, Write write) {
    using Pair = KeyValuePair<ptrdiff_t, T>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::reduce<Pair>(
          stream, scratch, count, [=](ptrdiff_t index) { return Pair(index, in[index]); }, op,
          [=](const Pair *best) mutable { write(best ? *best : Pair(1, ifEmpty)); });
    });
  }
};

} // namespace cub
