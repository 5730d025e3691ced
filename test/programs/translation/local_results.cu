// A __host__ __device__ function may return a lambda or a local class, whose code computes on each
// side as that side does.
#include <cassert>
#include <cerrno>

template <class F> struct Boxed {
  F function;
};

__host__ __device__ auto shifter(int count) {
  return [=](unsigned bits) { return bits << count; };
}

template <class T> __host__ __device__ auto logarithm(T) {
  struct Function {
    __host__ __device__ T operator()(T x) const { return log(x); }
  };
  return Boxed<Function>{};
}

__managed__ unsigned shifted;
__managed__ double zero;

__global__ void apply(int count) {
  shifted = shifter(count)(1);
  zero = logarithm(1.0).function(1);
}

int main(int count, char **) {
  shifted = zero = 1;
  apply<<<1, 1>>>(32);
  cudaDeviceSynchronize();
  assert(shifted == 0 && zero == 0 && shifter(3)(1) == 8);
  errno = 0;
  const volatile double invalid = logarithm(1.0).function(-count);
  assert(invalid != invalid && errno == EDOM);
}
