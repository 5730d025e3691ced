// A mixture-of-experts router: the k largest of each token's 256 logits, best first, and their
// softmax. A warp holds a row in registers and finds each winner by shuffling key and index pairs.
// Ties go to the lower index.
#include <cfloat>
#include <numeric>

#include "common.h"

constexpr int kExperts = 256;

#ifndef CPU_BASELINE

constexpr int kWarpSize = 32, kRowsPerBlock = 4;

__device__ __forceinline__ void warpArgMax(float &key, int &index) {
#pragma unroll
  for (int mask = kWarpSize / 2; mask > 0; mask /= 2) {
    const float otherKey = __shfl_xor_sync(0xffffffff, key, mask);
    const int otherIndex = __shfl_xor_sync(0xffffffff, index, mask);
    if (otherKey > key || (otherKey == key && otherIndex < index)) {
      key = otherKey;
      index = otherIndex;
    }
  }
}

// k is at most 32, because lane i keeps winner i.
template <int kColumns>
__global__ void __launch_bounds__(kWarpSize *kRowsPerBlock)
    topKGating(const float *__restrict__ logits, float *__restrict__ weights,
               int *__restrict__ experts, int tokens, int k) {
  constexpr int kPerLane = kColumns / kWarpSize;
  const int token = blockIdx.x * kRowsPerBlock + threadIdx.y, lane = threadIdx.x;
  if (token >= tokens)
    return;
  float keys[kPerLane];
#pragma unroll
  for (int i = 0; i < kPerLane; ++i)
    keys[i] = logits[token * kColumns + i * kWarpSize + lane];

  float myKey = -FLT_MAX;
  int myExpert = 0;
  for (int rank = 0; rank < k; ++rank) {
    float best = keys[0];
    int expert = lane;
#pragma unroll
    for (int i = 1; i < kPerLane; ++i) {
      if (keys[i] > best) {
        best = keys[i];
        expert = i * kWarpSize + lane;
      }
    }
    warpArgMax(best, expert);
    if (lane == rank) {
      myKey = best;
      myExpert = expert;
    }
#pragma unroll
    for (int i = 0; i < kPerLane; ++i)
      if (expert == i * kWarpSize + lane)
        keys[i] = -FLT_MAX;
  }

  const float weight = __expf(myKey - __shfl_sync(0xffffffff, myKey, 0));
  float total = weight;
#pragma unroll
  for (int mask = kWarpSize / 2; mask > 0; mask /= 2)
    total += __shfl_xor_sync(0xffffffff, total, mask);
  if (lane < k) {
    weights[token * k + lane] = weight / total;
    experts[token * k + lane] = myExpert;
  }
}

void route(const float *logits, float *weights, int *experts, int tokens, int k) {
  const dim3 block(kWarpSize, kRowsPerBlock);
  topKGating<kExperts>
      <<<DIV_UP(tokens, kRowsPerBlock), block>>>(logits, weights, experts, tokens, k);
}

#else

// Each round is two vector reductions over a copy of the row: the maximum, and where it is.
void route(const float *logits, float *weights, int *experts, int tokens, int k) {
#pragma omp parallel for
  for (int token = 0; token < tokens; ++token) {
    alignas(64) float row[kExperts], top[32];
    std::copy_n(logits + size_t(token) * kExperts, kExperts, row);
    for (int rank = 0; rank < k; ++rank) {
      float best = -FLT_MAX;
      int where = kExperts;
      for (int e = 0; e < kExperts; ++e)
        best = fmaxf(best, row[e]);
      for (int e = 0; e < kExperts; ++e)
        where = std::min(where, e + (row[e] < best) * kExperts);
      top[rank] = best;
      experts[token * k + rank] = where;
      row[where] = -FLT_MAX;
    }
    float *weight = weights + token * k, total = 0.0f;
    for (int rank = 0; rank < k; ++rank)
      total += weight[rank] = expf(top[rank] - top[0]);
    for (int rank = 0; rank < k; ++rank)
      weight[rank] /= total;
  }
}

#endif

int main() {
  const int tokens = 30001, k = 8;
  auto x = Random(31).floats(size_t(tokens) * kExperts, -8, 8);
  for (float &logit : x)
    logit = std::floor(logit * 64) / 64; // makes ties
  Buffer<float> logits(x), weights(tokens * k);
  Buffer<int> experts(tokens * k);
  const auto verify = [&] {
    const auto gotWeights = weights.download();
    const auto gotExperts = experts.download();
    for (int token = 0; token < tokens; ++token) {
      const float *row = &x[token * kExperts];
      int order[kExperts];
      std::iota(order, order + kExperts, 0);
      std::partial_sort(order, order + k, order + kExperts,
                        [&](int a, int b) { return row[a] != row[b] ? row[a] > row[b] : a < b; });
      double total = 0;
      for (int i = 0; i < k; ++i)
        total += std::exp(double(row[order[i]]));
      for (int i = 0; i < k; ++i)
        if (gotExperts[token * k + i] != order[i] ||
            !closeTo(gotWeights[token * k + i], std::exp(double(row[order[i]])) / total, 1e-5))
          return false;
    }
    return true;
  };
  return benchmark(
      "moe_topk", [&] { route(logits.data(), weights.data(), experts.data(), tokens, k); }, verify);
}
