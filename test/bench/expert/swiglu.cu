// SwiGLU on bfloat16: out = silu(gate) * up, where an input row holds gate and then up. Each thread
// moves 128 bits at a time through a packed struct, with streaming loads.
#include "common.h"

#ifndef CPU_BASELINE

#include <cuda_bf16.h>

using Bf16 = __nv_bfloat16;

template <typename T> struct alignas(16) Packed {
  static constexpr int kCount = 16 / sizeof(T);
  __device__ T &operator[](int i) { return items[i]; }
  __device__ const T &operator[](int i) const { return items[i]; }
  T items[kCount];
};

template <typename T> __device__ __forceinline__ Packed<T> loadStreaming(const void *address) {
  Packed<T> pack;
  *reinterpret_cast<int4 *>(&pack) = __ldcs(static_cast<const int4 *>(address));
  return pack;
}

template <typename T>
__device__ __forceinline__ void storePacked(void *address, const Packed<T> &pack) {
  *static_cast<int4 *>(address) = *reinterpret_cast<const int4 *>(&pack);
}

__device__ __forceinline__ float silu(float x) { return x / (1.0f + __expf(-x)); }

__global__ void swigluForward(Bf16 *__restrict__ out, const Bf16 *__restrict__ in, int tokens,
                              int hidden) {
  using Pairs = Packed<__nv_bfloat162>;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * Packed<Bf16>::kCount;
  if (first >= tokens * hidden)
    return;
  const Bf16 *source = in + static_cast<size_t>(first / hidden) * 2 * hidden + first % hidden;
  const Pairs gate = loadStreaming<__nv_bfloat162>(source);
  const Pairs up = loadStreaming<__nv_bfloat162>(source + hidden);
  Pairs result;
#pragma unroll
  for (int i = 0; i < Pairs::kCount; ++i) {
    const float2 g = __bfloat1622float2(gate[i]);
    result[i] = __hmul2(__floats2bfloat162_rn(silu(g.x), silu(g.y)), up[i]);
  }
  storePacked(out + first, result);
}

void swiglu(Bf16 *out, const Bf16 *in, int tokens, int hidden) {
  const int threads = 256, packs = tokens * hidden / Packed<Bf16>::kCount;
  swigluForward<<<DIV_UP(packs, threads), threads>>>(out, in, tokens, hidden);
}

#else

struct Bf16 {
  Bf16() = default;
  explicit Bf16(float value) {
    const uint32_t wide = __builtin_bit_cast(uint32_t, value);
    bits = (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  explicit operator float() const { return __builtin_bit_cast(float, uint32_t(bits) << 16); }
  uint16_t bits;
};

void swiglu(Bf16 *out, const Bf16 *in, int tokens, int hidden) {
#pragma omp parallel for
  for (int token = 0; token < tokens; ++token) {
    const Bf16 *gate = in + size_t(token) * 2 * hidden, *up = gate + hidden;
    Bf16 *y = out + size_t(token) * hidden;
#pragma omp simd
    for (int c = 0; c < hidden; ++c) {
      const float g = float(gate[c]);
      y[c].bits = Bf16(g / (1.0f + expf(-g)) * float(up[c])).bits;
    }
  }
}

#endif

int main() {
  const int tokens = 1500, hidden = 5632;
  Random random(21);
  std::vector<Bf16> input(size_t(tokens) * 2 * hidden);
  for (Bf16 &value : input)
    value = Bf16(random.uniform(-4, 4));
  Buffer<Bf16> in(input), out(input.size() / 2);
  const auto verify = [&] {
    const auto got = out.download();
    for (size_t token = 0; token < tokens; ++token)
      for (int c = 0; c < hidden; ++c) {
        const double gate = float(input[token * 2 * hidden + c]);
        const double up = float(input[(token * 2 + 1) * hidden + c]);
        if (!closeTo(float(got[token * hidden + c]), gate / (1 + std::exp(-gate)) * up, 1e-2))
          return false;
      }
    return true;
  };
  return benchmark("swiglu", [&] { swiglu(out.data(), in.data(), tokens, hidden); }, verify);
}
