// Defines a loop in the form that the translator writes.
#pragma once

#define __CUDACC__
#include <cuda_runtime.h>

#ifdef __clang__
#define VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define VECTORISE _Pragma("GCC ivdep")
#endif

#define LOOP(name, F, call)                                                                        \
  extern "C" void loop_##name##_##F(const F *xs, const F *ys, F *results, int count) {             \
    VECTORISE for (int i = 0; i < count; ++i) {                                                    \
      [[maybe_unused]] const F x = xs[i], y = ys[i];                                               \
      results[i] = call;                                                                           \
    }                                                                                              \
  }
