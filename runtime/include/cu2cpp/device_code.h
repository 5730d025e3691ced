// What the translator writes into device functions, and the compiler settings that stay on them.
// Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"

#include <type_traits>

// A multiply and an add are fused in device code only. Clang decides that where the expression
// stands, GCC in the function that it ends up in.
#if defined(__clang__) && !defined(CU2CPP_NO_FMAD)
#define CU2CPP_FUSED _Pragma("clang fp contract(fast)")
// With "fast", Clang would take the two bodies of a function for equal, and keep the host's.
#define CU2CPP_FUSED_UNLIKE_HOST _Pragma("clang fp contract(on)")
#else
#define CU2CPP_FUSED
#define CU2CPP_FUSED_UNLIKE_HOST
#endif

#if defined(__clang__) || defined(CU2CPP_NO_FMAD) || !defined(__OPTIMIZE__)
#define CU2CPP_DEVICE_OPTIONS
#else
#define CU2CPP_DEVICE_OPTIONS __attribute__((optimize("O3", "tree-vectorize", "fp-contract=fast")))
#endif

#if defined(__clang__) && !defined(CU2CPP_PARSING)
// Clang gives these only in the main file, which now holds the user's headers too.
#pragma clang diagnostic ignored "-Wunused-const-variable"
#pragma clang diagnostic ignored "-Wunused-function"
#endif

#define CU2CPP_DEVICE_ENTRY CU2CPP_DEVICE_OPTIONS
#ifdef __clang__
#define CU2CPP_RARE_ENTRY __attribute__((cold, minsize, noinline))
#else
#define CU2CPP_RARE_ENTRY CU2CPP_DEVICE_OPTIONS __attribute__((cold, noinline))
#endif

/// Marks a header's function that has two bodies here, but one in a plain C++ file.
#define CU2CPP_OWN_SYMBOL __attribute__((abi_tag("cu2cpp")))

namespace cu2cpp {
inline namespace v1 {

/// Chooses between the two bodies of a __host__ __device__ function.
__host__ __device__ CU2CPP_INLINE constexpr bool onDevice() {
  return !__builtin_is_constant_evaluated() && runsOnDevice();
}

/// Lets the compiler drop onDevice() from all that it inlines below the call.
CU2CPP_INLINE void assumeOnDevice() {
  if (!runsOnDevice())
    __builtin_unreachable();
}

/// In a template, makes `object` dependent, so that its type need not be complete yet.
template <class T, class Dependent>
__host__ __device__ CU2CPP_INLINE constexpr T &&later(T &&object, Dependent) {
  return static_cast<T &&>(object);
}

/// Names a static member without the object, which a constant expression may not read.
template <class Object> using ClassOf = std::remove_cv_t<std::remove_reference_t<Object>>;

/// Wraps threadIdx or one of its kin where more than its value is taken. The runtime writes them.
template <class T> CU2CPP_INLINE const T &readOnly(const T &variable) { return variable; }

/// Wraps a volatile access, which old code expects the lanes of a warp to make together.
template <class T> CU2CPP_INLINE T &&inStep(T &&access, unsigned position) {
  step(position);
  return static_cast<T &&>(access);
}

} // namespace v1
} // namespace cu2cpp
