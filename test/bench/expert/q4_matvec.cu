// Matrix-vector product of 4-bit weights and 8-bit activations, both in blocks of 32 with a half
// scale. A warp takes a row, two lanes share a block, and __dp4a multiplies four bytes at a time.
#include "common.h"

#ifndef CPU_BASELINE
#include <cuda_fp16.h>
using Half = __half;
#else
using Half = _Float16;
#endif

constexpr int kBlock = 32;

// Weight i is scale * (nibble - 8): the low nibbles are weights 0 to 15, the high ones the rest.
struct BlockQ4 {
  Half scale;
  uint8_t nibbles[kBlock / 2];
};

struct alignas(4) BlockQ8 {
  Half scale, sum; // sum is that of the values, before scaling
  int8_t values[kBlock];
};

#ifndef CPU_BASELINE

// A BlockQ4 is aligned to two bytes only.
static __device__ __forceinline__ int loadWordAligned2(const void *data, int word) {
  const uint16_t *halves = static_cast<const uint16_t *>(data);
  return halves[2 * word] | halves[2 * word + 1] << 16;
}

template <int kWords>
static __device__ __forceinline__ float dotQ4Q8(const BlockQ4 *__restrict__ w,
                                                const BlockQ8 *__restrict__ x, int part) {
  const int *activations = reinterpret_cast<const int *>(x->values);
  int dot = 0;
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    const int packed = loadWordAligned2(w->nibbles, part * kWords + i);
    dot = __dp4a(packed & 0x0f0f0f0f, activations[part * kWords + i], dot);
    dot = __dp4a((packed >> 4) & 0x0f0f0f0f, activations[part * kWords + i + 4], dot);
  }
  // Each lane subtracts its share of the block's offset of 8.
  const float2 scaleAndSum = __half22float2(*reinterpret_cast<const half2 *>(x));
  return __half2float(w->scale) * scaleAndSum.x * (dot - 2 * kWords * scaleAndSum.y);
}

template <int kWords>
__global__ void __launch_bounds__(128)
    matVecQ4(const BlockQ4 *__restrict__ weights, const BlockQ8 *__restrict__ x,
             float *__restrict__ y, int rows, int blocksPerRow) {
  constexpr int kLanesPerBlock = 4 / kWords;
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows)
    return;
  float sum = 0.0f;
  for (int b = threadIdx.x / kLanesPerBlock; b < blocksPerRow; b += 32 / kLanesPerBlock)
    sum += dotQ4Q8<kWords>(&weights[row * blocksPerRow + b], &x[b], threadIdx.x % kLanesPerBlock);
#pragma unroll
  for (int mask = 16; mask > 0; mask >>= 1)
    sum += __shfl_xor_sync(0xffffffff, sum, mask, 32);
  if (threadIdx.x == 0)
    y[row] = sum;
}

void matVec(const BlockQ4 *weights, const BlockQ8 *x, float *y, int rows, int blocks) {
  matVecQ4<2><<<DIV_UP(rows, 4), dim3(32, 4)>>>(weights, x, y, rows, blocks);
}

#elif defined(__AVX2__) && defined(__FMA__)

#include <immintrin.h>

void matVec(const BlockQ4 *weights, const BlockQ8 *x, float *y, int rows, int blocks) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const BlockQ4 *w = weights + size_t(row) * blocks;
    __m256 sums = _mm256_setzero_ps();
    for (int b = 0; b < blocks; ++b) {
      const __m128i packed = _mm_loadu_si128((const __m128i *)w[b].nibbles);
      const __m256i q = _mm256_set_m128i(_mm_srli_epi16(packed, 4), packed) & _mm256_set1_epi8(15);
      const __m256i a = _mm256_loadu_si256((const __m256i *)x[b].values);
      const __m256i offset = _mm256_maddubs_epi16(_mm256_set1_epi8(8), a);
      const __m256i pairs = _mm256_sub_epi16(_mm256_maddubs_epi16(q, a), offset);
      const __m256 dots = _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
      sums = _mm256_fmadd_ps(_mm256_set1_ps(float(w[b].scale) * float(x[b].scale)), dots, sums);
    }
    y[row] = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
  }
}

#else
#error "The baseline needs AVX2 and FMA."
#endif

int main() {
  const int rows = 28672, blocks = 4096 / kBlock;
  Random random(23);
  std::vector<BlockQ4> w(size_t(rows) * blocks);
  std::vector<BlockQ8> x(blocks);
  for (BlockQ4 &block : w) {
    block.scale = Half(random.uniform(0.01f, 0.05f));
    for (uint8_t &pair : block.nibbles)
      pair = random.bits() >> 24;
  }
  for (BlockQ8 &block : x) {
    float sum = 0; // at most 2048 in size, so exact as a half
    for (int8_t &value : block.values)
      sum += value = int(random.bits() % 129) - 64;
    block.scale = Half(random.uniform(0.01f, 0.03f));
    block.sum = Half(sum);
  }
  Buffer<BlockQ4> W(w);
  Buffer<BlockQ8> X(x);
  Buffer<float> Y(rows);
  const auto verify = [&] {
    const auto got = Y.download();
    for (int row = 0; row < rows; ++row) {
      double want = 0;
      for (int b = 0; b < blocks; ++b) {
        const BlockQ4 &block = w[row * blocks + b];
        int dot = 0;
        for (int i = 0; i < kBlock; ++i)
          dot += ((block.nibbles[i % 16] >> (i / 16 * 4) & 15) - 8) * x[b].values[i];
        want += double(float(block.scale)) * float(x[b].scale) * dot;
      }
      if (!closeTo(got[row], want, 1e-4))
        return false;
    }
    return true;
  };
  const auto run = [&] { matVec(W.data(), X.data(), Y.data(), rows, blocks); };
  return benchmark("q4_matvec", run, verify);
}
