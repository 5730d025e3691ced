// The backward pass of token and position embeddings: one thread for each element of the output's
// gradient adds it to a row of each table with a float atomicAdd. The padding token gets nothing.
#include "common.h"

#ifndef CPU_BASELINE

__global__ void embeddingBackward(float *__restrict__ tokenGrad, float *__restrict__ positionGrad,
                                  const float *__restrict__ outGrad,
                                  const int64_t *__restrict__ ids, int64_t paddingId, int B, int T,
                                  int C) {
  const int idx = blockIdx.x * blockDim.x + threadIdx.x;
  if (idx >= B * T * C)
    return;
  const int token = idx / C;
  const int c = idx % C;
  const int t = token % T;
  const int64_t id = ids[token];
  const float grad = outGrad[idx];
  if (id != paddingId)
    atomicAdd(&tokenGrad[id * C + c], grad);
  atomicAdd(&positionGrad[t * C + c], grad);
}

void backward(float *tokenGrad, float *positionGrad, const float *outGrad, const int64_t *ids,
              int64_t paddingId, int B, int T, int C) {
  const int blockSize = 256;
  embeddingBackward<<<DIV_UP(B * T * C, blockSize), blockSize>>>(tokenGrad, positionGrad, outGrad,
                                                                 ids, paddingId, B, T, C);
}

#else

#include <omp.h>

// Each thread owns a range of columns, in whole cache lines, so no additions collide.
void backward(float *tokenGrad, float *positionGrad, const float *outGrad, const int64_t *ids,
              int64_t paddingId, int B, int T, int C) {
#pragma omp parallel
  {
    const int share = DIV_UP(C, 16 * omp_get_num_threads()) * 16;
    const int begin = omp_get_thread_num() * share, end = std::min(begin + share, C);
    for (int t = 0; t < T; ++t)
      for (int token = t; token < B * T; token += T) {
        const float *grad = outGrad + size_t(token) * C;
        float *position = positionGrad + size_t(t) * C, *word = tokenGrad + ids[token] * C;
        const bool padding = ids[token] == paddingId;
#pragma omp simd
        for (int c = begin; c < end; ++c) {
          position[c] += grad[c];
          if (!padding)
            word[c] += grad[c];
        }
      }
  }
}

#endif

int main() {
  const int B = 16, T = 1024, C = 768, vocab = 16000, paddingId = 0;
  Random random(33);
  const auto grad = random.floats(size_t(B) * T * C, -1, 1);
  std::vector<int64_t> ids(B * T);
  for (int64_t &id : ids) // Zipf's law
    id = int64_t(std::pow(double(vocab), random.uniform(0, 0.999f))) - 1;
  const std::vector<float> noWords(size_t(vocab) * C), noPositions(T * C);
  Buffer<float> outGrad(grad), words(noWords), positions(noPositions);
  Buffer<int64_t> tokens(ids);
  const auto reset = [&] {
    words.upload(noWords);
    positions.upload(noPositions);
  };
  const auto run = [&] {
    backward(words.data(), positions.data(), outGrad.data(), tokens.data(), paddingId, B, T, C);
  };
  const auto verify = [&] {
    std::vector<double> wantWords(noWords.size()), wantPositions(noPositions.size());
    for (int token = 0; token < B * T; ++token)
      for (int c = 0; c < C; ++c) {
        if (ids[token] != paddingId)
          wantWords[ids[token] * C + c] += grad[token * C + c];
        wantPositions[token % T * C + c] += grad[token * C + c];
      }
    const auto matches = [](const std::vector<float> &got, const std::vector<double> &want) {
      return std::equal(got.begin(), got.end(), want.begin(),
                        [](float a, double b) { return closeTo(a, b, 2e-4); });
    };
    return matches(words.download(), wantWords) && matches(positions.download(), wantPositions);
  };
  return benchmark("embed_grad", reset, run, verify);
}
