// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
#line 1 "lowering/constructs.cu"
// C++ that the lowering must take apart and put together again. Every kernel here is lowered.
#line 1 "lowering/harness.h"
// Runs a launch over cleared output, and prints a hash of what it leaves there.


#include <cstdio>

constexpr int kWords = 4096;
__managed__ unsigned in[kWords], out[kWords]; static const cu2cpp::Symbol cu2cpp_symbol_out(out, "out", cu2cpp::Space::Managed); static const cu2cpp::Symbol cu2cpp_symbol_in(in, "in", cu2cpp::Space::Managed);

template <class Launch> void show(const char *name, Launch launch) {
  for (unsigned i = 0; i < kWords; ++i) {
    in[i] = i * 2654435761U >> 20;
    out[i] = 0;
  }
  launch();
  const cudaError_t status = cudaDeviceSynchronize();
  unsigned hash = 0;
  for (const unsigned value : out)
    hash = hash * 31 + value;
  printf("%s: %08x %s\n", name, hash, cudaGetErrorName(status));
}

#define SHOW(...) show(#__VA_ARGS__, [&] { __VA_ARGS__; })
#line 4 "lowering/constructs.cu"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

namespace grid {
enum class Edge { Clamp, Wrap = 3 };
constexpr int kScale = 3;
struct View {
  unsigned *data;
  int pitch;
  __device__ unsigned &operator()(int row, int column) { return data[row * pitch + column]; }
  __device__ unsigned at(int row, int column, Edge edge = Edge::Wrap) const {
    if (column < pitch)
      return data[row * pitch + column] * kScale;
    return edge == Edge::Wrap ? data[row * pitch] : 7;
  }
};
__device__ float2 operator+(float2 a, float2 b) { CU2CPP_FUSED return {a.x + b.x, a.y + b.y}; }
__device__ unsigned sum(float2 a) { CU2CPP_FUSED
  for (int i = 0; i < threadIdx.y; ++i)
    a = a + float2{1, 2};
  return cu2cpp::saturate<unsigned int>(a.x + a.y);
}
} // namespace grid

__global__ void members(grid::View from, grid::View to, int lanes, int first) {
  struct cu2cpp_thread {
#line 29
    CU2CPP_KERNEL("members", 29, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()(decltype(from) from, decltype(to) to, int lanes, int first) const
#line 29
{
  const int tx = threadIdx.x, ty = threadIdx.y, width = lanes + first;
  to(ty, tx) = from.at(ty, tx + 1) + from.at(ty, tx + width, grid::Edge::Clamp);
  from.pitch += tx;
  __syncthreads();
  to(ty + 8, tx) = to(7 - ty, tx) + from.pitch + grid::sum(make_float2(tx, 1));
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(2, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, decltype(from) from, decltype(to) to, int lanes, int first) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), decltype(from) from, decltype(to) to, int lanes, int first) {
      CU2CPP_FUSED
      cu2cpp::Words<grid::View, 1024> from_2_all;
      for (unsigned ty = 0; ty < blockDim.y; ++ty) { // each row of threads
        const long thread = ty * blockDim.x;
        const cu2cpp::Lanes lanes_2 = cu2cpp::strip<1024>(0, width);
#line 30
        int width_2 = lanes + first;
        int column_0 = 1;
#line 31
        grid::Edge edge = static_cast<grid::Edge>(3);
#line 31
        int column_0_2 = width_2;
#line 31
        grid::Edge edge_2 = static_cast<grid::Edge>(0);
#line 29
        for (int tx = lanes_2.begin; tx < lanes_2.end; ++tx) { // each thread
#line 29
          grid::View from_2 = from;
#line 31
          unsigned result{};
#line 16
          if (column_0 + tx < from_2.pitch) {
            result = from_2.data[long(int(ty) * from_2.pitch) + (column_0 + tx)] * grid::kScale;
          } else {
#line 18
            result = edge == static_cast<grid::Edge>(3) ? from_2.data[int(ty) * from_2.pitch] : 7;
          }
#line 31
          unsigned result_2{};
#line 16
          if (column_0_2 + tx < from_2.pitch) {
            result_2 = from_2.data[long(int(ty) * from_2.pitch) + (column_0_2 + tx)] * grid::kScale;
          } else {
#line 18
            result_2 = edge_2 == static_cast<grid::Edge>(3) ? from_2.data[int(ty) * from_2.pitch] : 7;
          }
#line 31
          to.data[int(ty) * to.pitch + long(tx)] = result + result_2;
          from_2.pitch += tx;
          from_2_all.store(thread + tx, from_2);
        }
      }
      // The block's threads meet here.
      for (unsigned ty = 0; ty < blockDim.y; ++ty) { // each row of threads
        const long thread = ty * blockDim.x;
        const cu2cpp::Lanes lanes_2 = cu2cpp::strip<1024>(0, width);
#line 34
        int row = 7 - int(ty);
#line 23
        int i = 0;
        cu2cpp::Words<float2, 1024> a_all;
        alignas(64) unsigned earlier_all[1040];
        CU2CPP_SIMD_ROW
#line 34
        for (int tx = lanes_2.begin; tx < lanes_2.end; ++tx) { // each thread
          grid::View from_2 = from_2_all.load(thread + tx);
#line 34
          unsigned earlier = to.data[row * to.pitch + long(tx)] + from_2.pitch;
#line 34
          float2 a = float2{float(tx), float(1)};
          a_all.store(tx, a);
          earlier_all[tx] = earlier;
        }
        // Four rounds at a time, and then the rest.
#line 23
        for (; cu2cpp::roomFor<unsigned>(3, i, ty); i += 4) {
          float2 b = float2{float(1), float(2)};
#line 24
          float2 b_2 = float2{float(1), float(2)};
#line 24
          float2 b_3 = float2{float(1), float(2)};
#line 24
          float2 b_4 = float2{float(1), float(2)};
          CU2CPP_SIMD_ROW
#line 24
          for (int tx = lanes_2.begin; tx < lanes_2.end; ++tx) { // each thread
            float2 a = a_all.load(tx);
#line 24
            float2 a_2 = a;
#line 24
            a = float2{a_2.x + b.x, a_2.y + b.y};
#line 24
            float2 a_3 = a;
#line 24
            a = float2{a_3.x + b_2.x, a_3.y + b_2.y};
#line 24
            float2 a_4 = a;
#line 24
            a = float2{a_4.x + b_3.x, a_4.y + b_3.y};
#line 24
            float2 a_5 = a;
#line 24
            a = float2{a_5.x + b_4.x, a_5.y + b_4.y};
            a_all.store(tx, a);
          }
        }
#line 23
        for (; i < ty; i += 1) {
          float2 b_5 = float2{float(1), float(2)};
          CU2CPP_SIMD_ROW
#line 24
          for (int tx = lanes_2.begin; tx < lanes_2.end; ++tx) { // each thread
            float2 a = a_all.load(tx);
#line 24
            float2 a_6 = a;
#line 24
            a = float2{a_6.x + b_5.x, a_6.y + b_5.y};
            a_all.store(tx, a);
          }
        }
#line 34
        int row_2 = int(ty) + 8;
        CU2CPP_SIMD_ROW
#line 34
        for (int tx = lanes_2.begin; tx < lanes_2.end; ++tx) { // each thread
          float2 a = a_all.load(tx);
          unsigned earlier = earlier_all[tx];
#line 34
          to.data[row_2 * to.pitch + long(tx)] = earlier + cu2cpp::saturate<unsigned>(a.x + a.y);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<20, 8, 1>>;
#line 29
  cu2cpp::launch<void(decltype(from), decltype(to), decltype(lanes), decltype(first)), members, cu2cpp_thread, cu2cpp_lowered>(from, to, lanes, first);
}
#line 37
__global__ void lambdas(unsigned *result) {
  struct cu2cpp_thread {
#line 37
    CU2CPP_KERNEL("lambdas", 37, 0u, 256u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result) const
#line 37
{
  typedef unsigned cu2cpp_board_type[64]; CU2CPP_SHARED_GETTER_OF(cu2cpp_board_type, board, 1);
  unsigned mine = in[threadIdx.x], step = 1;
  const auto pass = [&](auto pick) {
    board()[threadIdx.x] = mine;
    __syncthreads();
    mine += board()[pick(threadIdx.x) % 64];
    __syncthreads();
  };
  const auto ahead = [step](unsigned t) { return t + step; };
  step = 9;
  pass(ahead);
  pass([&](unsigned t) { return t * step; });
  result[threadIdx.x] = mine;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result) {
      CU2CPP_FUSED
      typedef unsigned cu2cpp_board_type[64]; CU2CPP_SHARED_OF(cu2cpp_board_type, board, 1);
      alignas(64) unsigned mine_all[1040];
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 39
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 39
          unsigned mine = in[long(tx)];
#line 41
          board[long(tx)] = mine;
          mine_all[tx] = mine;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 43
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          unsigned mine = mine_all[tx];
#line 43
          mine += board[(unsigned(1) + tx) % 64];
          mine_all[tx] = mine;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 41
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          unsigned mine = mine_all[tx];
#line 41
          board[long(tx)] = mine;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 43
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          unsigned mine = mine_all[tx];
#line 43
          mine += board[unsigned(9 * tx) % 64];
          mine_all[tx] = mine;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 50
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          unsigned mine = mine_all[tx];
#line 50
          result[long(tx)] = mine;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<64, 1, 1>>;
#line 37
  cu2cpp::launch<void(decltype(result)), lambdas, cu2cpp_thread, cu2cpp_lowered>(result);
}
#line 53
struct Base {
  unsigned value;
  __device__ void share(unsigned *board) {
    board[threadIdx.x] = value;
    __syncthreads();
    value = board[blockDim.x - 1 - threadIdx.x];
  }
};
struct Derived : Base {
  unsigned value;
};

__global__ void aggregates(unsigned *result) {
  struct cu2cpp_thread {
#line 65
    CU2CPP_KERNEL("aggregates", 65, 0u, 160u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result) const
#line 65
{ CU2CPP_FUSED
  typedef union {
    unsigned words[40];
    struct {
      unsigned short halves[80];
    } split;
  } cu2cpp_storage_type; CU2CPP_SHARED_OF(cu2cpp_storage_type, storage, 1);
  static const int kWeights[] = {3, 1, 4, 1, 5};
  Derived both = {{threadIdx.x * 0x10001U}, 2};
  unsigned rows[2][3] = {{1, threadIdx.x}, {in[threadIdx.x]}};
  double2 wide = {0.5 * threadIdx.x, 2};
  uchar4 narrow = make_uchar4(threadIdx.x, 1, 2, 3);
  both.share(storage.words);
  auto [low, high] = wide;
  unsigned &chosen = threadIdx.x % 2 ? rows[0][2] : rows[1][1];
  for (const int weight : kWeights)
    chosen += weight * storage.split.halves[weight + threadIdx.x];
  __syncthreads();
  for (auto &row : rows)
    for (unsigned &cell : row)
      result[threadIdx.x] = result[threadIdx.x] * 3 + cell;
  result[threadIdx.x] += both.Base::value + both.value + unsigned(cu2cpp::saturate<unsigned>(low * high)) + narrow.x + narrow.w;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result) {
      return cu2cpp::intCanIndex(2);
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result) {
      CU2CPP_FUSED
      union Local0 { cu2cpp::Type<unsigned[40]> words; struct { cu2cpp::Type<unsigned short[80]> halves; } split; };
      static const int kWeights[5] = {3, 1, 4, 1, 5};
      typedef Local0 cu2cpp_storage_type; CU2CPP_SHARED_OF(cu2cpp_storage_type, storage, 1);
#line 77
      unsigned *board = storage.words;
      cu2cpp::InPlace<Derived, 1024> both_all;
      cu2cpp::InPlace<unsigned[2][3], 1024> rows_all;
      cu2cpp::Words<double2, 1024> wide_all;
      cu2cpp::Words<uchar4, 1024> narrow_all;
      alignas(64) Base *self_all[1040];
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 73
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &both = both_all[tx];
          auto &rows = rows_all[tx];
#line 73
          new (both_all.address(tx)) Derived(Derived{Base{unsigned(tx) * 0x10001U}, unsigned(2)});
          rows[0][0] = 1;
#line 74
          rows[0][1] = unsigned(tx);
#line 74
          rows[0][2] = 0;
#line 74
          rows[1][0] = in[long(tx)];
#line 74
          rows[1][1] = 0;
#line 74
          rows[1][2] = 0;
          double2 wide = double2{0.5 * unsigned(tx), double(2)};
          uchar4 narrow = make_uchar4(unsigned(tx), 1, 2, 3);
          Base *self = &(Base &)both;
#line 56
          board[long(tx)] = self->value;
          wide_all.store(tx, wide);
          narrow_all.store(tx, narrow);
          self_all[tx] = self;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 80
        const int *end1 = kWeights + 5l;
        alignas(64) unsigned *chosen_all[1040];
        CU2CPP_SIMD
#line 58
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &rows = rows_all[tx];
          Base *self = self_all[tx];
#line 58
          self->value = board[int(blockDim.x - 1) + -1L * tx];
#line 79
          unsigned *chosen = &(unsigned(tx) % 2 ? rows[0][2] : rows[1][1]);
          chosen_all[tx] = chosen;
        }
#line 80
        for (const int *begin1 = kWeights; begin1 != end1; begin1 += 1) {
#line 80
          int weight = *begin1;
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            unsigned *chosen = chosen_all[tx];
#line 81
            *chosen += weight * storage.split.halves[int(unsigned(weight)) + long(tx)];
          }
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 83
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &both = both_all[tx];
          auto &rows = rows_all[tx];
          double2 wide = wide_all.load(tx);
          uchar4 narrow = narrow_all.load(tx);
#line 83
          cu2cpp::Type<unsigned[3]> *end1_2 = rows + 2l;
#line 83
          for (cu2cpp::Type<unsigned[3]> *begin1_2 = rows; begin1_2 != end1_2; begin1_2 += 1) {
#line 83
            cu2cpp::Type<unsigned[3]> *rowPointer = begin1_2;
            unsigned *begin2 = *rowPointer;
#line 84
            unsigned *end2 = *rowPointer + 3l;
#line 84
            for (unsigned *begin2_2 = begin2; begin2_2 != end2; begin2_2 += 1) {
#line 84
              unsigned *cellPointer = begin2_2;
              result[long(tx)] = result[long(tx)] * 3 + *cellPointer;
            }
          }
#line 86
          result[long(tx)] += ((Base &)both).value + both.value + cu2cpp::saturate<unsigned>(wide.x * wide.y) + narrow.x + narrow.w;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<40, 1, 1>>;
#line 65
  cu2cpp::launch<void(decltype(result)), aggregates, cu2cpp_thread, cu2cpp_lowered>(result);
}
#line 89
template <class T, int Size> __device__ T blockSum(T value) { CU2CPP_FUSED
  typedef T cu2cpp_partial_type[Size]; CU2CPP_SHARED_OF(cu2cpp_partial_type, partial, 1);
  partial[threadIdx.x] = value;
  __syncthreads();
  for (int half = Size / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  const T total = partial[0];
  __syncthreads();
  return total;
}

template <class T, int Size, class Op> __global__ void instances(unsigned *result, Op op) {
  struct cu2cpp_thread {
#line 103
    CU2CPP_KERNEL("instances", 103, 0u, (cu2cpp::same<T, float> && Size == 128) ? 512u : 128u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result, decltype(op) op) const
#line 103
{ CU2CPP_FUSED
  T value = op(T(in[threadIdx.x] % 8));
  if (Size > 32)
    value = blockSum<T, Size>(value) - blockSum<T, Size>(1);
  result[threadIdx.x] = cu2cpp::saturate(value / 2);
}
  };
  if constexpr ((cu2cpp::same<T, float> && Size == 128)) {
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, decltype(op) op) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result, decltype(op) op) {
      CU2CPP_FUSED
      typedef T cu2cpp_partial_type[128]; CU2CPP_SHARED_OF(cu2cpp_partial_type, partial, 1);
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 104
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 104
          T value = op(T(in[long(tx)] % 8));
#line 91
          partial[long(tx)] = value;
        }
      }
      // The block's threads meet here.
      CU2CPP_UNROLL
#line 93
      for (int half = 128 / 2; half > 0; half /= 2) {
        {
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 94
          if (const cu2cpp::Lanes passed = lanes.where<cu2cpp::Below, unsigned>(0u, half)) {
            CU2CPP_SIMD
#line 95
            for (int tx = passed.begin; tx < passed.end; ++tx) { // each thread
#line 95
              partial[long(tx)] += partial[int(unsigned(half)) + long(tx)];
            }
          }
        }
        // The block's threads meet here.
      }
#line 98
      T total = partial[0];
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 106
        T value_2 = 1;
        CU2CPP_SIMD
#line 91
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 91
          partial[long(tx)] = value_2;
        }
      }
      // The block's threads meet here.
      CU2CPP_UNROLL
#line 93
      for (int half_2 = 128 / 2; half_2 > 0; half_2 /= 2) {
        {
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 94
          if (const cu2cpp::Lanes passed_2 = lanes.where<cu2cpp::Below, unsigned>(0u, half_2)) {
            CU2CPP_SIMD
#line 95
            for (int tx = passed_2.begin; tx < passed_2.end; ++tx) { // each thread
#line 95
              partial[long(tx)] += partial[int(unsigned(half_2)) + long(tx)];
            }
          }
        }
        // The block's threads meet here.
      }
#line 98
      T total_2 = partial[0];
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 106
        T value_3 = total - total_2;
        CU2CPP_SIMD
#line 107
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 107
          result[long(tx)] = cu2cpp::saturate<unsigned>(value_3 / 2);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<128, 1, 1>>;
#line 103
  cu2cpp::launch<void(decltype(result), decltype(op)), instances<T, Size, Op>, cu2cpp_thread, cu2cpp_lowered>(result, op);
  } else  if constexpr ((cu2cpp::same<T, int> && Size == 32)) {
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, decltype(op) op) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result, decltype(op) op) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 104
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 104
          T x = T(in[long(tx)] % 8);
#line 104
          T value = 2 * x;
#line 107
          result[long(tx)] = value / 2;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<32, 1, 1>>;
#line 103
  cu2cpp::launch<void(decltype(result), decltype(op)), instances<T, Size, Op>, cu2cpp_thread, cu2cpp_lowered>(result, op);
  } else  {
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, decltype(op) op) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result, decltype(op) op) {
      CU2CPP_FUSED
      typedef T cu2cpp_partial_type[64]; CU2CPP_SHARED_OF(cu2cpp_partial_type, partial, 1);
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 104
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 104
          T x = T(in[long(tx)] % 8);
#line 104
          T value = T(2 * x);
#line 91
          partial[long(tx)] = value;
        }
      }
      // The block's threads meet here.
      CU2CPP_UNROLL
#line 93
      for (int half = 64 / 2; half > 0; half /= 2) {
        {
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 94
          if (const cu2cpp::Lanes passed = lanes.where<cu2cpp::Below, unsigned>(0u, half)) {
            CU2CPP_SIMD
#line 95
            for (int tx = passed.begin; tx < passed.end; ++tx) { // each thread
#line 95
              partial[long(tx)] += partial[int(unsigned(half)) + long(tx)];
            }
          }
        }
        // The block's threads meet here.
      }
#line 98
      T total = partial[0];
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 91
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 91
          partial[long(tx)] = T(1);
        }
      }
      // The block's threads meet here.
      CU2CPP_UNROLL
#line 93
      for (int half_2 = 64 / 2; half_2 > 0; half_2 /= 2) {
        {
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 94
          if (const cu2cpp::Lanes passed_2 = lanes.where<cu2cpp::Below, unsigned>(0u, half_2)) {
            CU2CPP_SIMD
#line 95
            for (int tx = passed_2.begin; tx < passed_2.end; ++tx) { // each thread
#line 95
              partial[long(tx)] += partial[int(unsigned(half_2)) + long(tx)];
            }
          }
        }
        // The block's threads meet here.
      }
#line 98
      T total_2 = partial[0];
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 106
        T value_2 = total - total_2;
        CU2CPP_SIMD
#line 107
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 107
          result[long(tx)] = value_2 / 2;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<64, 1, 1>>;
#line 103
  cu2cpp::launch<void(decltype(result), decltype(op)), instances<T, Size, Op>, cu2cpp_thread, cu2cpp_lowered>(result, op);
  }
}
#line 109
struct Twice {
  template <class T> __device__ T operator()(T x) const { CU2CPP_FUSED return 2 * x; }
};

__global__ void oldStyle(unsigned *result, int n) {
  struct cu2cpp_thread {
#line 113
    CU2CPP_KERNEL("oldStyle", 113, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, int n) const
#line 113
{
  int i, j, k;
  unsigned *cursor;
  i = j = 0;
  k = blockIdx.x * blockDim.x + threadIdx.x;
  result += k;
  for (i = 0; i < n; i++)
    if (in[i + k] % 7 == 0)
      break;
  for (j = n, cursor = in + k; j > 0; j--, cursor += 3)
    *result += *cursor;
  switch (k % 5) {
  case 0:
    int extra;
    i += 100;
  case 1:
    extra = i * 2;
    j += extra;
    break;
  case 4:
    return;
  default:
    j = -1;
  }
  *result += i * 1000 + j;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, true, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, int n) {
      return cu2cpp::intCanIndex(4);
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result, int n) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 4096) { // each strip of threads
        const cu2cpp::Lanes lanes = cu2cpp::strip<4096>(first, width);
#line 117
        int k_0 = blockIdx.x * blockDim.x;
        unsigned *result_0 = result + k_0;
#line 113
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 113
          bool running = true;
#line 119
          int i = 0;
#line 119
          for (; i < n && in[long(i) + cu2cpp::plus(k_0, tx)] % 7 != 0; i += 1) {
          }
#line 122
          int j = n;
#line 122
          for (unsigned *cursor_0 = in + k_0; j > 0; j -= 1, cursor_0 += 3) {
            *(result_0 + tx) += *(cursor_0 + tx);
          }
#line 124
          int selector = cu2cpp::plus(k_0, tx) % 5;
#line 124
          if (selector == 0) {
#line 127
            i += 100;
          }
#line 124
          if (selector != 0 && selector != 1) {
#line 124
            if (selector == 4) {
#line 133
              running = false;
            } else {
#line 124
              if (selector != 4 && selector != 1 && selector != 0) {
#line 135
                j = -1;
              }
            }
          } else {
#line 129
            int extra = i * 2;
            j += extra;
          }
#line 124
          if (running) {
#line 137
            *(result_0 + tx) += i * 1000 + j;
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block>;
#line 113
  cu2cpp::launch<void(decltype(result), decltype(n)), oldStyle, cu2cpp_thread, cu2cpp_lowered>(result, n);
}
#line 140
__global__ void volatileScan(unsigned *result) {
  struct cu2cpp_thread {
#line 140
    CU2CPP_KERNEL("volatileScan", 140, 0u, 256u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result) const
#line 140
{
  typedef volatile unsigned cu2cpp_s_type[64]; CU2CPP_SHARED_OF(cu2cpp_s_type, s, 1);
  const unsigned t = threadIdx.x, lane = t % 32;
  cu2cpp::inStep(s[t], 1419) = in[t];
  for (unsigned offset = 1; cu2cpp::step(1458), (offset < 32); offset *= 2)
    if (lane >= offset)
      cu2cpp::inStep(s[t], 1450) += cu2cpp::inStep(s[t - offset], 1457);
  result[t] = cu2cpp::inStep(s[t], 1467);
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, true, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result) {
      CU2CPP_FUSED
      typedef unsigned cu2cpp_s_type[64]; CU2CPP_SHARED_OF(cu2cpp_s_type, s, 1);
      for (int first = 0; first < width; first += 32) { // each warp
        const cu2cpp::Lanes lanes = cu2cpp::wholeWarp(first);
#line 142
        unsigned lane_0 = cu2cpp::plus(cu2cpp::plus(0u, first) % 32, -(first));
        alignas(64) unsigned stored_all[32];
        CU2CPP_SIMD_32
#line 143
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 143
          unsigned stored = in[long(first) + lane];
          stored_all[lane] = stored;
        }
        // The warp's lanes meet here.
        CU2CPP_SIMD_32
#line 143
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
          unsigned stored = stored_all[lane];
#line 143
          s[long(first) + lane] = stored;
        }
        // The warp's lanes meet here.
        CU2CPP_UNROLL
#line 144
        for (unsigned offset = 1; offset < 32; offset *= 2) {
          if (const cu2cpp::Lanes passed = lanes.where<cu2cpp::AtLeast, unsigned>(lane_0, offset)) {
            alignas(64) unsigned stored_2_all[32];
            CU2CPP_SIMD_WARP
#line 146
            for (int lane = passed.begin; lane < passed.end; ++lane) { // each thread
              const int tx = first + lane;
#line 146
              unsigned stored_2 = s[long(first) + lane];
#line 146
              stored_2 += s[int(0u - offset) + long(first) + lane];
              stored_2_all[lane] = stored_2;
            }
            // The warp's lanes meet here.
            CU2CPP_SIMD_WARP
#line 146
            for (int lane = passed.begin; lane < passed.end; ++lane) { // each thread
              const int tx = first + lane;
              unsigned stored_2 = stored_2_all[lane];
#line 146
              s[long(first) + lane] = stored_2;
            }
            // The warp's lanes meet here.
          }
        }
        CU2CPP_SIMD_32
#line 147
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 147
          result[long(first) + lane] = s[long(first) + lane];
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<64, 1, 1>>;
#line 140
  cu2cpp::launch<void(decltype(result)), volatileScan, cu2cpp_thread, cu2cpp_lowered>(result);
}
#line 150
__global__ void groups(unsigned *result) {
  struct cu2cpp_thread {
#line 150
    CU2CPP_KERNEL("groups", 150, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result) const
#line 150
{
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const unsigned t = block.thread_rank();
  result[t] = cg::reduce(tile, in[t], cg::plus<unsigned>()) + tile.shfl_up(t, 2);
  block.sync();
  if (tile.meta_group_rank() == 1)
    result[t + 256] = result[t - 16] + tile.ballot(in[t] % 2);
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(3, true, true, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result) {
      CU2CPP_FUSED
#line 151
      cooperative_groups::thread_block block = cooperative_groups::this_thread_block();
      cooperative_groups::thread_block_tile<16u, void> tile = cooperative_groups::tiled_partition<16>(block);
      alignas(64) unsigned t_all[1040];
      for (int first = 0; first < width; first += 32) { // each warp
        const cu2cpp::Lanes lanes = cu2cpp::strip<32>(first, width);
#line 154
        cooperative_groups::plus<unsigned> op = cooperative_groups::plus<unsigned>();
        alignas(64) unsigned value_all[32];
        CU2CPP_SIMD_WARP
#line 153
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 153
          unsigned t = (unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x;
          unsigned value = in[t];
          t_all[first + lane] = t;
          value_all[lane] = value;
        }
        CU2CPP_UNROLL
#line 154
        for (unsigned distance = 16u / 2; distance > 0; distance /= 2) {
#line 154
          unsigned operand = distance;
          alignas(64) unsigned offered_all[32];
          alignas(64) unsigned result_2_all[32];
          CU2CPP_SIMD_WARP
#line 154
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned value = value_all[lane];
#line 154
            unsigned value_2 = value;
#line 154
            unsigned result_2 = 16u >= 32 ? 0xffffffffU : ((1U << cu2cpp::shift(16u)) - 1) << cu2cpp::shift((((unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x) % 32) & ~(16u - 1));
#line 154
            unsigned offered = value_2;
            offered_all[lane] = offered;
            result_2_all[lane] = result_2;
          }
          // The warp's lanes meet here.
#line 154
          unsigned present = lanes.bits();
          CU2CPP_SIMD_WARP
#line 154
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned value = value_all[lane];
            unsigned result_2 = result_2_all[lane];
#line 154
            unsigned received = cu2cpp::shuffle<cu2cpp::Shuffle::Xor>(present, result_2, offered_all, int(operand), int(16u), tx);
#line 154
            value = op(value, received);
            value_all[lane] = value;
          }
        }
        alignas(64) unsigned offered_2_all[32];
        alignas(64) unsigned result_3_all[32];
        alignas(64) unsigned result_4_all[32];
        CU2CPP_SIMD_WARP
#line 154
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
          unsigned t = t_all[first + lane];
          unsigned value = value_all[lane];
#line 154
          unsigned result_3 = value;
#line 154
          unsigned result_4 = 16u >= 32 ? 0xffffffffU : ((1U << cu2cpp::shift(16u)) - 1) << cu2cpp::shift((((unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x) % 32) & ~(16u - 1));
#line 154
          unsigned offered_2 = t;
          offered_2_all[lane] = offered_2;
          result_3_all[lane] = result_3;
          result_4_all[lane] = result_4;
        }
        // The warp's lanes meet here.
#line 154
        unsigned present_2 = lanes.bits();
#line 154
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
          unsigned t = t_all[first + lane];
          unsigned result_3 = result_3_all[lane];
          unsigned result_4 = result_4_all[lane];
#line 154
          unsigned received_2 = cu2cpp::shuffle<cu2cpp::Shuffle::Up>(present_2, result_4, offered_2_all, unsigned(2), int(16u), tx);
#line 154
          result[t] = result_3 + received_2;
        }
      }
      // The block's threads meet here.
      for (int first = 0; first < width; first += 32) { // each warp
        const cu2cpp::Lanes lanes = cu2cpp::strip<32>(first, width);
#line 156
        int any = 0;
        alignas(64) int active_all[32];
        CU2CPP_SIMD_WARP
#line 156
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 156
          bool active = ((((unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x) / 16u) & (tile.parentBits / 16u)) == 1;
#line 156
          any |= active;
          active_all[lane] = active;
        }
#line 156
        if (any) {
          alignas(64) int offered_3_all[32];
          alignas(64) unsigned earlier_all[32];
          alignas(64) unsigned result_5_all[32];
#line 157
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned t = t_all[first + lane];
            int offered_3 = offered_3_all[lane];
            unsigned earlier = earlier_all[lane];
            unsigned result_5 = result_5_all[lane];
            bool active = active_all[lane];
#line 157
            if (active) {
#line 157
              earlier = result[t - 16];
#line 157
              int predicate = in[t] % 2;
#line 157
              result_5 = 16u >= 32 ? 0xffffffffU : ((1U << cu2cpp::shift(16u)) - 1) << cu2cpp::shift((((unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x) % 32) & ~(16u - 1));
#line 157
              offered_3 = predicate;
            }
            offered_3_all[lane] = offered_3;
            earlier_all[lane] = earlier;
            result_5_all[lane] = result_5;
          }
          // The warp's lanes meet here.
#line 157
          unsigned present_3 = lanes.bits(active_all);
          CU2CPP_SIMD_WARP
#line 157
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned t = t_all[first + lane];
            unsigned earlier = earlier_all[lane];
            unsigned result_5 = result_5_all[lane];
            bool active = active_all[lane];
#line 157
            if (active) {
#line 157
              unsigned received_3 = cu2cpp::ballot(present_3, result_5, offered_3_all);
#line 157
              result[t + 256] = earlier + (received_3 >> cu2cpp::shift((((unsigned(tx) / blockDim.x / blockDim.y * blockDim.y + unsigned(tx) / blockDim.x % blockDim.y) * blockDim.x + unsigned(tx) % blockDim.x) % 32) & ~(16u - 1)));
            }
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<16, 6, 1>, cu2cpp::Shape<64, 1, 1>>;
#line 150
  cu2cpp::launch<void(decltype(result)), groups, cu2cpp_thread, cu2cpp_lowered>(result);
}
#line 160
__global__ void conversions(unsigned *result, float scale, int zero) {
  struct cu2cpp_thread {
#line 160
    CU2CPP_KERNEL("conversions", 160, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, float scale, int zero) const
#line 160
{ CU2CPP_FUSED
  const int t = threadIdx.x;
  int whole = cu2cpp::saturate<int>(t * scale);
  whole += cu2cpp::saturating(scale);
  result[t] = whole + unsigned(cu2cpp::saturate<unsigned>(-scale * t)) + (1U << cu2cpp::shift((t + zero))) + t / cu2cpp::divisor((t % 3 + 1 + zero));
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, float scale, int zero) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned *result, float scale, int zero) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 162
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 162
          int whole = cu2cpp::saturate<int>(tx * scale);
          whole += cu2cpp::saturating(scale);
          result[long(tx)] = whole + cu2cpp::saturate<unsigned>(-scale * tx) + (1U << cu2cpp::shift(zero + tx)) + tx / cu2cpp::divisor(tx % 3 + 1 + zero);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<40, 1, 1>>;
#line 160
  cu2cpp::launch<void(decltype(result), decltype(scale), decltype(zero)), conversions, cu2cpp_thread, cu2cpp_lowered>(result, scale, zero);
}
#line 167
int main() {
  show("members<<<1, dim3(20, 8)>>>({in, 20}, {out, 32}, 2, 3)", [&] { (cu2cpp::configure(1, dim3(20, 8)), members({in, 20}, {out, 32}, 2, 3)); });
  show("lambdas<<<1, 64>>>(out)", [&] { (cu2cpp::configure(1, 64), lambdas(out)); });
  show("aggregates<<<1, 40>>>(out)", [&] { (cu2cpp::configure(1, 40), aggregates(out)); });
  show("instances<int, 32><<<1, 32>>>(out, Twice())", [&] { (cu2cpp::configure(1, 32), instances<int, 32>(out, Twice())); });
  show("instances<float, 128><<<1, 128>>>(out, Twice())", [&] { (cu2cpp::configure(1, 128), instances<float, 128>(out, Twice())); });
  show("instances<short, 64><<<1, 64>>>(out, Twice())", [&] { (cu2cpp::configure(1, 64), instances<short, 64>(out, Twice())); });
  show("oldStyle<<<3, 50>>>(out, 9)", [&] { (cu2cpp::configure(3, 50), oldStyle(out, 9)); });
  show("volatileScan<<<1, 64>>>(out)", [&] { (cu2cpp::configure(1, 64), volatileScan(out)); });
  show("groups<<<1, dim3(16, 6)>>>(out)", [&] { (cu2cpp::configure(1, dim3(16, 6)), groups(out)); });
  show("groups<<<1, 64>>>(out)", [&] { (cu2cpp::configure(1, 64), groups(out)); });
  show("conversions<<<1, 40>>>(out, 1e8F, 0)", [&] { (cu2cpp::configure(1, 40), conversions(out, 1e8F, 0)); });
}
