// Without -rdc, files may define device variables of the same name, and do not share them.
#include "state.cuh"

#include <cassert>

int inOtherFile(int entry);
extern __device__ int onlyInOther;

int main() {
  assert(storeAndAdd(10) == 11);
  assert(inOtherFile(20) == 21);
  assert(storeAndAdd(0) == 12);

  int value = 0;
  cudaMemcpyFromSymbol(&value, onlyInOther, sizeof value);
  assert(value == 7);
}
