// Causal attention with an online softmax over shared tiles of K and V. A warp owns eight queries;
// a lane owns one key for the scores and two columns of the output. Tensors are [head][token][64].
#include "common.h"

constexpr int kDim = 64, kTile = 32;

#ifndef CPU_BASELINE

constexpr int kWarps = 4, kRows = kTile / kWarps;

template <typename Op> __device__ __forceinline__ float warpAllReduce(float value, Op op) {
#pragma unroll
  for (int mask = 16; mask > 0; mask >>= 1)
    value = op(value, __shfl_xor_sync(~0u, value, mask));
  return value;
}

__global__ void __launch_bounds__(kWarps * 32)
    flashForward(const float *__restrict__ Q, const float *__restrict__ K,
                 const float *__restrict__ V, float *__restrict__ O, int tokens, float scale) {
  __shared__ float Qs[kTile][kDim], Ks[kTile][kDim + 1], Vs[kTile][kDim];
  const int lane = threadIdx.x % 32, row0 = threadIdx.x / 32 * kRows, q0 = blockIdx.x * kTile;
  const size_t head = static_cast<size_t>(blockIdx.y) * tokens * kDim;
  for (int i = threadIdx.x; i < kTile * kDim; i += blockDim.x)
    Qs[i / kDim][i % kDim] = Q[head + q0 * kDim + i] * scale;

  float peak[kRows], total[kRows] = {}, acc[kRows][kDim / 32] = {};
  for (int r = 0; r < kRows; ++r)
    peak[r] = -INFINITY;
  for (int k0 = 0; k0 <= q0; k0 += kTile) {
    for (int i = threadIdx.x; i < kTile * kDim; i += blockDim.x) {
      Ks[i / kDim][i % kDim] = K[head + k0 * kDim + i];
      Vs[i / kDim][i % kDim] = V[head + k0 * kDim + i];
    }
    __syncthreads();
    float p[kRows] = {};
    for (int d = 0; d < kDim; ++d)
      for (int r = 0; r < kRows; ++r)
        p[r] += Qs[row0 + r][d] * Ks[lane][d];
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const float score = k0 + lane <= q0 + row0 + r ? p[r] : -INFINITY;
      const float top = warpAllReduce(score, [](float a, float b) { return fmaxf(a, b); });
      const float newPeak = fmaxf(peak[r], top), decay = __expf(peak[r] - newPeak);
      p[r] = __expf(score - newPeak);
      total[r] = total[r] * decay + warpAllReduce(p[r], [](float a, float b) { return a + b; });
      peak[r] = newPeak;
      for (int c = 0; c < kDim / 32; ++c)
        acc[r][c] *= decay;
    }
    for (int key = 0; key < kTile; ++key)
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        const float weight = __shfl_sync(~0u, p[r], key);
        for (int c = 0; c < kDim / 32; ++c)
          acc[r][c] += weight * Vs[key][c * 32 + lane];
      }
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r)
    for (int c = 0; c < kDim / 32; ++c)
      O[head + (q0 + row0 + r) * kDim + c * 32 + lane] = acc[r][c] / total[r];
}

void attend(const float *Q, const float *K, const float *V, float *O, int heads, int tokens) {
  flashForward<<<dim3(tokens / kTile, heads), kWarps * 32>>>(Q, K, V, O, tokens, 0.125f);
}

#else

// c[i][:] = sum over k of a[i * di + k * dk] * b[k][:], two rows at a time in registers.
inline void multiply(float (*c)[kTile], const float *a, int di, int dk, const float (*b)[kTile],
                     int rows, int depth) {
  for (int i = 0; i < rows; i += 2) {
    float acc[2][kTile] = {};
    for (int k = 0; k < depth; ++k)
      for (int r = 0; r < 2; ++r)
#pragma omp simd simdlen(16)
        for (int j = 0; j < kTile; ++j)
          acc[r][j] += a[(i + r) * di + k * dk] * b[k][j];
    std::memcpy(c[i], acc, sizeof acc);
  }
}

// Vectors run across a tile of queries, whose scores stay in cache.
void attend(const float *Q, const float *K, const float *V, float *O, int heads, int tokens) {
#pragma omp parallel for schedule(dynamic)
  for (int first = 0; first < heads * tokens; first += kTile) {
    const int q0 = first % tokens, keys = q0 + kTile, head = (first - q0) * kDim;
    alignas(64) float t[kDim][kTile], s[keys][kTile], peak[kTile], total[kTile] = {};
    for (int j = 0; j < kTile; ++j)
      for (int d = 0; d < kDim; ++d)
        t[d][j] = Q[(first + j) * kDim + d] * 0.125f;
    multiply(s, K + head, kDim, 1, t, keys, kDim);
    for (int k = 1; k < kTile; ++k)
      std::fill_n(s[q0 + k], k, -1e30f);
    std::copy_n(s[0], kTile, peak);
    for (int k = 1; k < keys; ++k)
      for (int j = 0; j < kTile; ++j)
        peak[j] = std::max(peak[j], s[k][j]);
    for (int k = 0; k < keys; ++k)
#pragma omp simd
      for (int j = 0; j < kTile; ++j)
        total[j] += s[k][j] = expf(fmaxf(s[k][j] - peak[j], -60));
    multiply(t, V + head, 1, kDim, s, kDim, keys);
    for (int j = 0; j < kTile; ++j)
      for (int d = 0; d < kDim; ++d)
        O[(first + j) * kDim + d] = t[d][j] / total[j];
  }
}

#endif

int main() {
  const int heads = 12, tokens = 512, count = heads * tokens * kDim;
  Random random(25);
  const auto q = random.floats(count, -3, 3), k = random.floats(count, -2, 2);
  const auto v = random.floats(count, -1, 1);
  Buffer<float> Q(q), K(k), V(v), O(count);
  const auto verify = [&] {
    const auto got = O.download();
    for (int i = 0; i < heads * tokens; ++i) {
      double want[kDim] = {}, total = 0;
      for (int j = i - i % tokens; j <= i; ++j) {
        double score = 0;
        for (int d = 0; d < kDim; ++d)
          score += double(q[i * kDim + d]) * k[j * kDim + d];
        const double weight = std::exp(score / 8);
        total += weight;
        for (int d = 0; d < kDim; ++d)
          want[d] += weight * v[j * kDim + d];
      }
      for (int d = 0; d < kDim; ++d)
        if (!closeTo(got[i * kDim + d], want[d] / total, 1e-4))
          return false;
    }
    return true;
  };
  return benchmark(
      "flash_attn", [&] { attend(Q.data(), K.data(), V.data(), O.data(), heads, tokens); }, verify);
}
