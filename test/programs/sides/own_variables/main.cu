// Without -rdc, files may define device variables of the same name, and do not share them.
#include "state.cuh"

#include <cassert>
#include <cstdlib>

int inOtherFile(int entry);
cudaError_t countInOtherFile(int *out, int **place);
extern __device__ int onlyInOther;

int main() {
  setenv("CU2CPP_DEVICES", "2", 1);
  assert(storeAndAdd(10) == 11);
  assert(inOtherFile(20) == 21);
  assert(storeAndAdd(0) == 12);

  int value = 0;
  cudaMemcpyFromSymbol(&value, onlyInOther, sizeof value);
  assert(value == 7);

  // The device's side registers its static locals: a reset restores one, and since it cannot have
  // copies, a second device is refused from its first launch.
  int *out, **place;
  for (int round = 0; round < 2; ++round) {
    cudaDeviceReset();
    cudaMallocManaged(&out, sizeof *out);
    cudaMallocManaged(&place, sizeof *place);
    assert(countInOtherFile(out, place) == cudaSuccess && *out == 3);
  }
  cudaSetDevice(1);
  assert(countInOtherFile(out, place) == cudaErrorNotSupported);
}
