// A kernel runs the lambda that it is given, whatever other lambdas only one side has.
// flags: --extended-lambda
#include <cassert>

#ifdef __CUDA_ARCH__
constexpr bool kOnHost = false;
#else
constexpr bool kOnHost = true;
#endif

__managed__ int result;
template <class F> __global__ void store(F f) { result = f(1); }

template <class F> int onDevice(F f) {
  store<<<1, 1>>>(f);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return result;
}

template <class T> void afterDiscardedLambda() {
  if constexpr (kOnHost && sizeof(T) != 0) [](T) {}(0);
  const int first = onDevice([] __device__(T x) { return x + 10; });
  const int second = onDevice([] __device__(T x) { return x + 20; });
  assert(first == 11 && second == 21);
}

int main() {
  afterDiscardedLambda<int>();
  afterDiscardedLambda<long>();
#ifndef __CUDA_ARCH__
  [](int) {}(0);
  [] {}();
#endif
  const int first = onDevice([] __device__(int x) { return x + 30; });
#ifdef __CUDA_ARCH__
  [](int) {}(0);
  [](int) {}(0);
#endif
  [] {
    const int nested = onDevice([] __device__(int x) { return x + 40; });
    assert(nested == 41);
  }();
  const int last = onDevice([] __device__(int x) { return x + 50; });
  assert(first == 31 && last == 51);
}
