// As in libcu++. Under nvcc this passes in a kernel, whose host side is never instantiated.
#pragma GCC system_header

template <class F> __device__ void guardedCall(F f, int i) {
#ifndef __CUDA_ARCH__
  static_assert(!__nv_is_extended_device_lambda_closure_type(F), "not for host code");
#endif
  f(i);
}
