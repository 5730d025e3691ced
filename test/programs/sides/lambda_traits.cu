// flags: --extended-lambda
// nvcc's traits tell a lambda's qualifiers, so that a library can choose where to run it.
#include "lambda_guard.h"

#include <cassert>

#define BOTH_SIDES [=] __host__ __device__
#define FILLER(value) [=] __device__(int i) { out[i] = value; }
#define SAME(...) __VA_ARGS__

template <class F> constexpr int kindOf() {
  return __nv_is_extended_host_device_lambda_closure_type(F) +
         2 * __nv_is_extended_device_lambda_closure_type(F) +
         4 * __nv_is_extended_device_lambda_with_preserved_return_type(F);
}

template <class F> __global__ void each(F f) { guardedCall(f, threadIdx.x); }

template <class F> int run(F f) {
  if constexpr (kindOf<F>() == 0)
    f(0);
  else
    each<<<1, 1>>>(f);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return kindOf<F>();
}

template <int> struct size { int value; };

template <class T> int inTemplate(T *out) {
  return run([=] __device__(int i) -> T { return out[i] = 6; });
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof(int));
  assert(kindOf<int>() == 0);
  assert(run([=](int i) { out[i] = 1; }) == 0 && *out == 1);
  const auto named = [=] __device__(int i) { out[i] = 1 + blockDim.x; };
  static_assert(kindOf<decltype(named)>() == 2 && kindOf<decltype(named) &>() == 0);
  assert(run(named) == 2 && *out == 2);
  int kind = run(BOTH_SIDES(int i) { out[i] = 3; });
  assert(kind == 1 && *out == 3);
  kind = run(FILLER(4));
  assert(kind == 2 && *out == 4);
  kind = SAME(run([=] __device__(int i) -> decltype(i) { return out[i] = 5; }));
  assert(kind == 2 && *out == 5);
  kind = run([=] __device__(int i) -> auto { return out[i] = 8; });
  assert(kind == 6 && *out == 8);
  kind = run([=] __device__(int size) -> ::size<sizeof size> { return {out[size] = 9}; });
  assert(kind == 6 && *out == 9);
  assert(inTemplate(out) == 6 && *out == 6);
  kind = [&] { return run([out] __device__(int i) { out[i] = 7; }); }();
  assert(kind == 2 && *out == 7);
}
