// flags: -lcufft
// cuFFT at the edges of its contract: one plan in several streams, and the layouts that it refuses.
#include "library_test.h"

#include <cstring>
#include <cufft.h>

cufftComplex *pairs(float *parts) { return reinterpret_cast<cufftComplex *>(parts); }

void onePlanInSeveralStreams() {
  constexpr int kStreams = 4, kLength = 256, kBatch = 512, kFloats = 2 * kLength * kBatch;
  cufftHandle plan;
  cufftPlan1d(&plan, kLength, CUFFT_C2C, kBatch);
  size_t workBytes;
  cufftGetSize(plan, &workBytes);
  float *in[kStreams], *alone[kStreams], *together[kStreams];
  char *areas[kStreams];
  cudaStream_t streams[kStreams];
  for (int i = 0; i < kStreams; ++i) {
    in[i] = mixed<float>(kFloats, i), alone[i] = room<float>(kFloats), together[i] = room<float>(kFloats);
    areas[i] = room<char>(workBytes + 1);
    cudaStreamCreate(&streams[i]);
    cufftExecC2C(plan, pairs(in[i]), pairs(alone[i]), CUFFT_FORWARD);
    cudaDeviceSynchronize();
  }
  int wrong = 0;
  for (int round = 0; round < 8; ++round) {
    for (int i = 0; i < kStreams; ++i) {
      cufftSetStream(plan, streams[i]);
      cufftSetWorkArea(plan, areas[i]);
      cufftExecC2C(plan, pairs(in[i]), pairs(together[i]), CUFFT_FORWARD);
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < kStreams; ++i)
      wrong += memcmp(alone[i], together[i], kFloats * sizeof(float)) != 0;
  }
  printf("outputs that differ: %d\n", wrong);
  cufftDestroy(plan);
  for (cudaStream_t stream : streams)
    cudaStreamDestroy(stream);
}

int planMany(int rank, int *in, int inStride, int inDistance, int *out, int outStride, int outDistance, int batch) {
  int n[] = {4, 4, 4, 4};
  cufftHandle plan;
  const cufftResult result = cufftPlanMany(&plan, rank, n, in, inStride, inDistance, out, outStride, outDistance, CUFFT_C2C, batch);
  if (result == CUFFT_SUCCESS)
    cufftDestroy(plan);
  return result;
}

void layouts() {
  int full[] = {4, 4}, narrow[] = {4, 2}, zeros[] = {0, 0}, firstZero[] = {0, 4};
  STATUS(planMany(1, full, 1, 4, nullptr, 1, 4, 1));
  STATUS(planMany(1, nullptr, 1, 4, full, 1, 4, 1));
  STATUS(planMany(2, full, 1, 16, nullptr, 1, 16, 2));
  STATUS(planMany(1, nullptr, 0, 0, nullptr, 0, 0, 2));
  STATUS(planMany(1, nullptr, -1, -1, nullptr, -1, -1, 2));
  STATUS(planMany(1, full, 1, 0, full, 1, 4, 1));
  STATUS(planMany(1, full, 1, 4, full, 1, 0, 1));
  STATUS(planMany(1, full, 1, 0, full, 1, 0, 2));
  STATUS(planMany(2, full, 1, 0, full, 1, 0, 1));
  STATUS(planMany(2, full, 1, 0, full, 1, 16, 2));
  STATUS(planMany(1, full, 1, -4, full, 1, 4, 2));
  STATUS(planMany(1, full, 0, 4, full, 1, 4, 1));
  STATUS(planMany(1, full, 1, 4, full, -1, 4, 1));
  STATUS(planMany(2, narrow, 1, 16, full, 1, 16, 1));
  STATUS(planMany(1, zeros, 1, 4, zeros, 1, 4, 2));
  STATUS(planMany(2, firstZero, 1, 16, firstZero, 1, 16, 2));
  STATUS(planMany(2, zeros, 1, 16, zeros, 1, 16, 2));
  STATUS(planMany(0, nullptr, 1, 0, nullptr, 1, 0, 1));
  STATUS(planMany(4, nullptr, 1, 0, nullptr, 1, 0, 1));
  STATUS(planMany(1, nullptr, 1, 0, nullptr, 1, 0, -1));
}

void wrongCalls() {
  float *data = mixed<float>(32, 1), *out = room<float>(32);
  cufftHandle plan, real, unmade;
  cufftPlan1d(&plan, 4, CUFFT_C2C, 1);
  cufftPlan1d(&real, 4, CUFFT_R2C, 1);
  cufftCreate(&unmade);
  size_t bytes;
  STATUS(cufftExecC2C(plan, pairs(data), pairs(out), 0));
  STATUS(cufftExecC2C(plan, pairs(data), pairs(out), 2));
  STATUS(cufftExecC2R(real, pairs(data), out));
  STATUS(cufftExecR2C(real, data + 1, pairs(out)));
  STATUS(cufftExecC2C(plan, pairs(data + 1), pairs(out), CUFFT_FORWARD));
  STATUS(cufftExecC2C(unmade, pairs(data), pairs(out), CUFFT_FORWARD));
  STATUS(cufftGetSize(unmade, &bytes));
  STATUS(cufftSetStream(unmade, nullptr));
  STATUS(cufftMakePlan1d(unmade, 4, cufftType(0), 1, &bytes));
  STATUS(cudaDeviceSynchronize());
  cufftDestroy(plan), cufftDestroy(real), cufftDestroy(unmade);
}

void oddSizes() {
  cufftHandle plan;
  float *out = room<float>(24);
  cufftPlan2d(&plan, 4, 1, CUFFT_R2C);
  show("R2C of 4 x 1", cufftExecR2C(plan, mixed<float>(4, 1), pairs(out)), out, 8);
  cufftDestroy(plan);
  cufftPlan2d(&plan, 1, 5, CUFFT_R2C);
  show("R2C of 1 x 5", cufftExecR2C(plan, mixed<float>(5, 1), pairs(out)), out, 6);
  cufftDestroy(plan);
  cufftPlan1d(&plan, 1, CUFFT_C2R, 3);
  show("C2R of single elements", cufftExecC2R(plan, pairs(listed<float>({1, 0, 2, 0, 3, 0})), out), out, 3);
  cufftDestroy(plan);
  float *inPlace = mixed<float>(12, 2);
  cufftPlan2d(&plan, 3, 3, CUFFT_R2C);
  show("R2C of 3 x 3 in place", cufftExecR2C(plan, inPlace, pairs(inPlace)), inPlace, 12);
  cufftDestroy(plan);
}

int main() {
  SECTION(onePlanInSeveralStreams);
  SECTION(layouts);
  SECTION(oddSizes);
  SECTION(wrongCalls);
}
