// Complex numbers as float2 and double2, for C and C++.
#pragma once

#include "cu2cpp/library_flushing.h"
#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define CU2CPP_COMPLEX_FUNCTION __host__ __device__ static __inline__ __attribute__((unused))

#define CU2CPP_COMPLEX(Complex, Real, f)                                                           \
  CU2CPP_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) {                      \
    Complex made = {real, imaginary};                                                              \
    return made;                                                                                   \
  }                                                                                                \
  CU2CPP_COMPLEX_FUNCTION Real cuCreal##f(Complex a) { return a.x; }                               \
  CU2CPP_COMPLEX_FUNCTION Real cuCimag##f(Complex a) { return a.y; }                               \
  CU2CPP_COMPLEX_FUNCTION Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                 \
  CU2CPP_COMPLEX_FUNCTION Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }       \
  CU2CPP_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) {                                \
    return make_##Complex(CU2CPP_FLUSHING(a.x, +, b.x), CU2CPP_FLUSHING(a.y, +, b.y));             \
  }                                                                                                \
  CU2CPP_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) {                                \
    return make_##Complex(CU2CPP_FLUSHING(a.x, -, b.x), CU2CPP_FLUSHING(a.y, -, b.y));             \
  }                                                                                                \
  CU2CPP_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                                \
    const Real p = CU2CPP_FLUSHED(a.x), q = CU2CPP_FLUSHED(a.y);                                   \
    const Real r = CU2CPP_FLUSHED(b.x), s = CU2CPP_FLUSHED(b.y);                                   \
    return make_##Complex(CU2CPP_FLUSHED(p * r - q * s), CU2CPP_FLUSHED(p * s + q * r));           \
  }                                                                                                \
  CU2CPP_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                     \
    return cuCadd##f(cuCmul##f(a, b), c);                                                          \
  }                                                                                                \
  /* Scaling the divisor first keeps its square in range. */                                       \
  CU2CPP_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                                \
    const Real size = fabs##f(b.x) > fabs##f(b.y) ? fabs##f(b.x) : fabs##f(b.y);                   \
    const Complex unit = {b.x / size, -b.y / size}, scaled = {a.x / size, a.y / size};             \
    const Complex product = cuCmul##f(scaled, unit);                                               \
    const Real square = unit.x * unit.x + unit.y * unit.y;                                         \
    return make_##Complex(product.x / square, product.y / square);                                 \
  }

CU2CPP_COMPLEX(cuFloatComplex, float, f)
CU2CPP_COMPLEX(cuDoubleComplex, double, )

CU2CPP_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
CU2CPP_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_cuDoubleComplex(a.x, a.y);
}
CU2CPP_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex((float)a.x, (float)a.y);
}

#undef CU2CPP_COMPLEX
#undef CU2CPP_COMPLEX_FUNCTION
