// What each family of BLAS routines reads and writes, for the checker.
#pragma once

#include "Call.h"

namespace cu2cpp::blas {

/// One triangle in band storage, with `k` diagonals beside the main one.
inline Footprint band(const Footprint &triangle, cublasFillMode_t uplo, int k) {
  return uplo == CUBLAS_FILL_MODE_LOWER ? triangle.banded(0, k) : triangle.banded(k, 0);
}

template <class T> Footprint packedAt(const T *a, long n) { return vectorAt(a, n * (n + 1) / 2); }

/// Describes a routine that combines up to two arrays into a third.
struct Operands {
  struct Array {
    const char *name = nullptr;
    Footprint elements = {};
  };

  /// Those that alpha scales, if the routine has one. Either may be left out.
  std::array<Array, 2> inputs;
  /// Updated, unless a beta of zero scales it.
  Array output;

  void operator()(Accesses &accesses) const {
    for (const auto &[name, elements] : inputs)
      accesses.operand(name, elements);
    accesses.result(output.name, output.elements);
  }
};

/// y = alpha A x + beta y.
inline Operands matrixTimesVector(const Footprint &a, const Footprint &x, const Footprint &y) {
  return {{{{"A", a}, {"x", x}}}, {"y", y}};
}

/// A += alpha x y', and its like.
inline Operands rankUpdate(const Footprint &a, const Footprint &x, const Footprint &y = {}) {
  return {{{{"x", x}, {"y", y}}}, {"A", a}};
}

/// x = A x, or its inverse.
inline Operands triangleTimesVector(const Footprint &a, const Footprint &x) {
  return {{{{"A", a}, {}}}, {"x", x}};
}

/// The same for a packed triangle, of which each column is a run that may lack its diagonal.
template <class T>
auto packedTimesVector(const T *a, int n, cublasFillMode_t uplo, cublasDiagType_t diag,
                       const Footprint &x) {
  return [=](Accesses &accesses) {
    const bool isLower = uplo == CUBLAS_FILL_MODE_LOWER, isUnit = diag == CUBLAS_DIAG_UNIT;
    for (long column = 0, first = 0; column < n; ++column) {
      const long length = isLower ? n - column : column + 1;
      accesses.reads("A", vectorAt(a + first + (isLower && isUnit), length - isUnit));
      first += length;
    }
    accesses.updates("x", x);
  };
}

/// C = alpha A B + beta C, and its like.
inline Operands matrixProduct(const Footprint &c, const Footprint &a, const Footprint &b = {}) {
  return {{{{"A", a}, {"B", b}}}, {"C", c}};
}

inline auto readsVector(const Footprint &x) {
  return [=](Accesses &accesses) { accesses.reads("x", x); };
}

inline auto usesVectors(Use ofX, const Footprint &x, Use ofY, const Footprint &y) {
  return [=](Accesses &accesses) {
    accesses.add("x", ofX, x);
    accesses.add("y", ofY, y);
  };
}

} // namespace cu2cpp::blas
