// findings: shared-race
// lowered: all
// C++ that the lowering must take apart and put together again. Every kernel here is lowered.
#include "harness.h"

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
__device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ unsigned sum(float2 a) {
  for (int i = 0; i < threadIdx.y; ++i)
    a = a + float2{1, 2};
  return a.x + a.y;
}
} // namespace grid

__global__ void members(grid::View from, grid::View to, int lanes, int first) {
  const int tx = threadIdx.x, ty = threadIdx.y, width = lanes + first;
  to(ty, tx) = from.at(ty, tx + 1) + from.at(ty, tx + width, grid::Edge::Clamp);
  from.pitch += tx;
  __syncthreads();
  to(ty + 8, tx) = to(7 - ty, tx) + from.pitch + grid::sum(make_float2(tx, 1));
}

__global__ void lambdas(unsigned *result) {
  __shared__ unsigned board[64];
  unsigned mine = in[threadIdx.x], step = 1;
  const auto pass = [&](auto pick) {
    board[threadIdx.x] = mine;
    __syncthreads();
    mine += board[pick(threadIdx.x) % 64];
    __syncthreads();
  };
  const auto ahead = [step](unsigned t) { return t + step; };
  step = 9;
  pass(ahead);
  pass([&](unsigned t) { return t * step; });
  result[threadIdx.x] = mine;
}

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
  __shared__ union {
    unsigned words[40];
    struct {
      unsigned short halves[80];
    } split;
  } storage;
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
  result[threadIdx.x] += both.Base::value + both.value + unsigned(low * high) + narrow.x + narrow.w;
}

template <class T, int Size> __device__ T blockSum(T value) {
  __shared__ T partial[Size];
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
  T value = op(T(in[threadIdx.x] % 8));
  if (Size > 32)
    value = blockSum<T, Size>(value) - blockSum<T, Size>(1);
  result[threadIdx.x] = value / 2;
}
struct Twice {
  template <class T> __device__ T operator()(T x) const { return 2 * x; }
};

__global__ void oldStyle(unsigned *result, int n) {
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

__global__ void volatileScan(unsigned *result) {
  __shared__ volatile unsigned s[64];
  const unsigned t = threadIdx.x, lane = t % 32;
  s[t] = in[t];
  for (unsigned offset = 1; offset < 32; offset *= 2)
    if (lane >= offset)
      s[t] += s[t - offset];
  result[t] = s[t];
}

__global__ void groups(unsigned *result) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const unsigned t = block.thread_rank();
  result[t] = cg::reduce(tile, in[t], cg::plus<unsigned>()) + tile.shfl_up(t, 2);
  block.sync();
  if (tile.meta_group_rank() == 1)
    result[t + 256] = result[t - 16] + tile.ballot(in[t] % 2);
}

__global__ void conversions(unsigned *result, float scale, int zero) {
  const int t = threadIdx.x;
  int whole = t * scale;
  whole += scale;
  result[t] = whole + unsigned(-scale * t) + (1U << (t + zero)) + t / (t % 3 + 1 + zero);
}

int main() {
  SHOW(members<<<1, dim3(20, 8)>>>({in, 20}, {out, 32}, 2, 3));
  SHOW(lambdas<<<1, 64>>>(out));
  SHOW(aggregates<<<1, 40>>>(out));
  SHOW(instances<int, 32><<<1, 32>>>(out, Twice()));
  SHOW(instances<float, 128><<<1, 128>>>(out, Twice()));
  SHOW(instances<short, 64><<<1, 64>>>(out, Twice()));
  SHOW(oldStyle<<<3, 50>>>(out, 9));
  SHOW(volatileScan<<<1, 64>>>(out));
  SHOW(groups<<<1, dim3(16, 6)>>>(out));
  SHOW(groups<<<1, 64>>>(out));
  SHOW(conversions<<<1, 40>>>(out, 1e8F, 0));
}
