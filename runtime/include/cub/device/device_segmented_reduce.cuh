// A reduction of each of many ranges. Range i is [begins[i], ends[i]).
#pragma once

#include "../detail/device.cuh"

#define CU2CPP_CUB_SEGMENTS In in, Out out, size_t segments, Begins begins, Ends ends

namespace cub {

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Op, class Initial>
  CU2CPP_CUB_DEVICE(Reduce)(CU2CPP_CUB_STORAGE, CU2CPP_CUB_SEGMENTS, Op op, Initial initial,
                            cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, Initial, detail::ValueOf<In>>;
    return detail::runEach(storage, bytes, segments, stream, [=](ptrdiff_t segment) mutable {
      const ptrdiff_t begin = begins[segment], end = ends[segment];
      auto load = [&](ptrdiff_t index) -> T { return in[index]; };
      out[segment] = begin < end
                         ? T(op(initial, detail::parallel::foldInAnyOrder<T>(begin, end, load, op)))
                         : T(initial);
    });
  }

  template <class In, class Out, class Begins, class Ends>
  CU2CPP_CUB_DEVICE(Sum)(CU2CPP_CUB_STORAGE, CU2CPP_CUB_SEGMENTS, cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, segments, begins, ends, cub::Sum(),
                  detail::OutputOf<Out, detail::ValueOf<In>>(), stream);
  }

#define CU2CPP_CUB_EXTREME(name, ifEmpty)                                                          \
  template <class In, class Out, class Begins, class Ends>                                         \
  CU2CPP_CUB_DEVICE(name)(CU2CPP_CUB_STORAGE, CU2CPP_CUB_SEGMENTS,                                 \
                          cudaStream_t stream = nullptr) {                                         \
    return Reduce(storage, bytes, in, out, segments, begins, ends, cub::name(),                    \
                  ::cuda::std::numeric_limits<detail::ValueOf<In>>::ifEmpty(), stream);            \
  }                                                                                                \
  template <class In, class Out, class Begins, class Ends>                                         \
  CU2CPP_CUB_DEVICE(Arg##name)(CU2CPP_CUB_STORAGE, CU2CPP_CUB_SEGMENTS,                            \
                               cudaStream_t stream = nullptr) {                                    \
    return locate(storage, bytes, in, out, segments, begins, ends, cub::Arg##name(),               \
                  ::cuda::std::numeric_limits<detail::ValueOf<In>>::ifEmpty(), stream);            \
  }
  CU2CPP_CUB_EXTREME(Min, max)
  CU2CPP_CUB_EXTREME(Max, lowest)
#undef CU2CPP_CUB_EXTREME

private:
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  CU2CPP_CUB_DEVICE(locate)(CU2CPP_CUB_STORAGE, CU2CPP_CUB_SEGMENTS, Op op, T ifEmpty,
                            cudaStream_t stream) {
    using Pair = detail::OutputOf<Out, KeyValuePair<int, T>>;
    return detail::runEach(storage, bytes, segments, stream, [=](ptrdiff_t segment) mutable {
      const ptrdiff_t begin = begins[segment], end = ends[segment];
      auto load = [&](ptrdiff_t index) { return Pair(index - begin, in[index]); };
      const Pair initial(1, ifEmpty); // On a GPU it takes part, and so wins over an infinity.
      out[segment] =
          begin < end ? op(initial, detail::parallel::fold<Pair>(begin, end, load, op)) : initial;
    });
  }
};

} // namespace cub

#undef CU2CPP_CUB_SEGMENTS
