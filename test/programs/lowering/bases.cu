// Members of a base class, inlined into a kernel through a class that hides their names.
#include "harness.h"

struct Counter {
  unsigned count;
  __device__ unsigned step() const { return 1; }
  __device__ void start(unsigned from) {
    count = from + step();
    __syncthreads();
  }
};

struct Hiding : Counter {
  unsigned count;
  __device__ unsigned step() const { return 1000; }
  __device__ void begin(unsigned from) {
    count = 7;
    start(from);
  }
};

class Guarded : protected Hiding {
public:
  __device__ unsigned run(unsigned from) {
    this->begin(from);
    return 100 * count + Counter::count + Counter::step();
  }
};

__global__ void hidden() {
  Hiding both;
  both.begin(threadIdx.x);
  out[threadIdx.x] = 100 * both.count + both.Counter::count + both.Counter::step();
}

__global__ void guarded() { out[threadIdx.x] = Guarded().run(threadIdx.x); }

int main() {
  SHOW(hidden<<<1, 40>>>());
  SHOW(guarded<<<1, 40>>>());
}
