// lowered: all
// Borders, data that runs along y, totals, and classes with private members.
#include "harness.h"

__global__ void clamped(int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  unsigned sum = 0;
  for (int j = -1; j <= 1; ++j)
    for (int i = -2; i <= 2; ++i)
      sum = 3 * sum + in[min(max(y + j, 0), height - 1) * width + min(max(x + i, 0), width - 1)];
  out[y * width + x] = sum;
}

__global__ void wrapped(unsigned width, int count, int radius) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count)
    return;
  const unsigned x = index % width, row = index - x;
  unsigned sum = in[x == 0 ? index : index - 1];
  for (int i = -radius; i <= radius; ++i)
    sum = 3 * sum + in[row + (x + i + width) % width];
  out[index] = sum % 7 == 3 || (sum % 7 == 2 && x > 4) ? sum : 1;
}

__global__ void columns(int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > 0 && j > 0 && i < size && j < size)
    out[i * size + j] = in[i * size + j - 1] + in[(i - 1) * size + j] + gridDim.x * blockDim.y;
}

__global__ void totals(const unsigned *data, unsigned *result, int *absent, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  atomicMax(result, data[i]);
  atomicOr(result + 1, 1U << data[i] % 20);
  atomicSub(result + 2, data[i]);
  if (data[i] > 1 << 20)
    atomicMin(absent, i);
}

__global__ void inOrder(unsigned *result) {
  atomicAdd(result, 7);
  atomicMin(result, 5);
  atomicXor(result, 3);
}

template <int Size> class Ring {
  struct Slot {
    unsigned value;
  };
  Slot *slots_;
  static constexpr int kLast = Size - 1;

public:
  __device__ explicit Ring(unsigned *memory) : slots_(reinterpret_cast<Slot *>(memory)) {}
  __device__ unsigned pass(unsigned value) {
    put(value);
    const Slot next = slots_[(threadIdx.x + 1) & kLast];
    __syncthreads();
    return next.value;
  }

private:
  __device__ void put(unsigned value) {
    slots_[threadIdx.x].value = value;
    __syncthreads();
  }
};

__global__ void privateMembers() {
  struct alignas(8) Two {
    unsigned parts[2];
  };
  __shared__ unsigned memory[64];
  Ring<64> ring(memory);
  const Two two = reinterpret_cast<const Two *>(in)[threadIdx.x];
  const uint2 pair = (uint2){ring.pass(two.parts[0]), ring.pass(two.parts[1])};
  const unsigned _1st = pair.x, _new = 2 * pair.y, _stdin = pair.y;
  out[threadIdx.x] = _1st + _new + _stdin;
}

__global__ void wideShuffles(int distance) {
  const double wide = in[threadIdx.x] * 4294967297.0;
  const unsigned mask = __ballot_sync(~0U, threadIdx.x % 32 < 24);
  const unsigned long long other = __shfl_xor_sync(~0U, wide, distance);
  out[threadIdx.x] = other + (other >> 32) + __shfl_up_sync(~0U, in[threadIdx.x], distance, 16);
  if (threadIdx.x % 32 < 24)
    out[threadIdx.x] += __shfl_down_sync(mask, threadIdx.x, distance, 8);
}

int main() {
  SHOW(clamped<<<dim3(4, 3), dim3(16, 8)>>>(61, 20));
  SHOW(clamped<<<dim3(1, 3), dim3(16, 8)>>>(3, 20));
  SHOW(wrapped<<<9, 100>>>(43, 860, 2));
  SHOW(wrapped<<<9, 100>>>(4, 860, 3));
  SHOW(columns<<<dim3(7, 4), dim3(8, 16)>>>(50));
  SHOW(totals<<<30, 128>>>(in, out, nullptr, 3000));
  SHOW(inOrder<<<1, 1>>>(out));
  SHOW(privateMembers<<<1, 64>>>());
  SHOW(wideShuffles<<<1, 64>>>(5));
}
