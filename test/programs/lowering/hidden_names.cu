// lowered: all
// Code that is inlined into a kernel, where other things have the names that it uses.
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

__device__ unsigned offset = 77, Scale = 3;
__device__ unsigned bounded(unsigned value) {
  __syncthreads();
  return min(value * Scale + offset, 150U);
}

template <unsigned Scale> __global__ void parameters(unsigned offset, unsigned min) {
  out[threadIdx.x] = bounded(threadIdx.x) * Scale + offset + min;
}

int main() {
  SHOW(parameters<9><<<1, 40>>>(5, 6));
  SHOW(hidden<<<1, 40>>>());
  SHOW(guarded<<<1, 40>>>());
}
