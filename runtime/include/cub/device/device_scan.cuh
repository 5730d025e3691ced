// Device-wide scans. The output may be the input.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceScan {
  template <class In, class Out, class Op>
  CU2CPP_CUB_DEVICE(InclusiveScan)(CU2CPP_CUB_STORAGE, In in, Out out, Op op, size_t count,
                                   cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, detail::ValueOf<In>, detail::ValueOf<In>>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::inclusiveScan<T>(stream, scratch, count, in, out, op);
    });
  }
  template <class In, class Out, class Op, class Initial>
  CU2CPP_CUB_DEVICE(ExclusiveScan)(CU2CPP_CUB_STORAGE, In in, Out out, Op op, Initial initial,
                                   size_t count, cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, Initial, detail::ValueOf<In>>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::exclusiveScan<T>(stream, scratch, count, in, out, op, initial);
    });
  }
  template <class In, class Out, class = detail::ValueOf<Out>>
  CU2CPP_CUB_DEVICE(InclusiveSum)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,
                                  cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, bytes, in, out, Sum(), count, stream);
  }
  template <class In, class Out, class = detail::ValueOf<Out>>
  CU2CPP_CUB_DEVICE(ExclusiveSum)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count,
                                  cudaStream_t stream = nullptr) {
    return ExclusiveScan(storage, bytes, in, out, Sum(), detail::ValueOf<In>(), count, stream);
  }
  template <class In, class Out, class Op, class Initial>
  CU2CPP_CUB_DEVICE(InclusiveScanInit)(CU2CPP_CUB_STORAGE, In in, Out out, Op op, Initial initial,
                                       size_t count, cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, Initial, detail::ValueOf<In>>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::inclusiveScan<T>(stream, scratch, count, in, out, op, T(initial));
    });
  }
  template <class Data, class Op>
  CU2CPP_CUB_DEVICE(InclusiveScan)(CU2CPP_CUB_STORAGE, Data data, Op op, size_t count,
                                   cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, bytes, data, data, op, count, stream);
  }
  template <class Data, class Op, class Initial,
            class = decltype(std::declval<Op &>()(std::declval<Initial &>(),
                                                  std::declval<detail::ValueOf<Data> &>()))>
  CU2CPP_CUB_DEVICE(ExclusiveScan)(CU2CPP_CUB_STORAGE, Data data, Op op, Initial initial,
                                   size_t count, cudaStream_t stream = nullptr) {
    return ExclusiveScan(storage, bytes, data, data, op, initial, count, stream);
  }
  template <class Data>
  CU2CPP_CUB_DEVICE(InclusiveSum)(CU2CPP_CUB_STORAGE, Data data, size_t count,
                                  cudaStream_t stream = nullptr) {
    return InclusiveSum(storage, bytes, data, data, count, stream);
  }
  template <class Data>
  CU2CPP_CUB_DEVICE(ExclusiveSum)(CU2CPP_CUB_STORAGE, Data data, size_t count,
                                  cudaStream_t stream = nullptr) {
    return ExclusiveSum(storage, bytes, data, data, count, stream);
  }

  // These start again at each run of equal keys.

  template <class Keys, class In, class Out, class Op, class Equal = Equality>
  CU2CPP_CUB_DEVICE(InclusiveScanByKey)(CU2CPP_CUB_STORAGE, Keys keys, In in, Out out, Op op,
                                        size_t count, Equal equal = {},
                                        cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, detail::ValueOf<In>, detail::ValueOf<In>>;
    using Runs = detail::parallel::Runs<T>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::scanRuns<T>(
          stream, scratch, count, startsRun(keys, equal),
          [=](ptrdiff_t index, bool) -> T { return in[index]; }, op,
          [=](ptrdiff_t index, const Runs *, const Runs &through) mutable {
            out[index] = through.last;
          });
    });
  }
  template <class Keys, class In, class Out, class Op, class Initial, class Equal = Equality>
  CU2CPP_CUB_DEVICE(ExclusiveScanByKey)(CU2CPP_CUB_STORAGE, Keys keys, In in, Out out, Op op,
                                        Initial initial, size_t count, Equal equal = {},
                                        cudaStream_t stream = nullptr) {
    using T = detail::Accumulator<Op, Initial, detail::ValueOf<In>>;
    using Runs = detail::parallel::Runs<T>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::scanRuns<T>(
          stream, scratch, count, startsRun(keys, equal),
          [=](ptrdiff_t index, bool starts) mutable {
            return starts ? T(op(initial, T(in[index]))) : T(in[index]);
          },
          op,
          [=](ptrdiff_t index, const Runs *before, const Runs &through) mutable {
            out[index] = before && before->count == through.count ? before->last : T(initial);
          });
    });
  }
  template <class Keys, class In, class Out, class Equal = Equality>
  CU2CPP_CUB_DEVICE(InclusiveSumByKey)(CU2CPP_CUB_STORAGE, Keys keys, In in, Out out, size_t count,
                                       Equal equal = {}, cudaStream_t stream = nullptr) {
    return InclusiveScanByKey(storage, bytes, keys, in, out, Sum(), count, equal, stream);
  }
  template <class Keys, class In, class Out, class Equal = Equality>
  CU2CPP_CUB_DEVICE(ExclusiveSumByKey)(CU2CPP_CUB_STORAGE, Keys keys, In in, Out out, size_t count,
                                       Equal equal = {}, cudaStream_t stream = nullptr) {
    return ExclusiveScanByKey(storage, bytes, keys, in, out, Sum(), detail::ValueOf<In>(), count,
                              equal, stream);
  }

private:
  template <class Keys, class Equal>
  __host__ __device__ static auto startsRun(Keys keys, Equal equal) {
    using Key = detail::ValueOf<Keys>;
    return [=](ptrdiff_t index) mutable { return !equal(Key(keys[index - 1]), Key(keys[index])); };
  }
};

} // namespace cub
