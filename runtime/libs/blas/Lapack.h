// The LAPACK routines that we use, for float, double and std::complex. OpenBLAS holds them, but has
// no header for them.
#pragma once

#include "blas/Cblas.h"
#include "common/Work.h"

#include <algorithm>
#include <vector>

// Arrays are untyped here, so that one declaration serves four precisions. The lengths of
// character arguments, which Fortran passes last, are those of the size_t parameters.
#define CU2CPP_DECLARE_LAPACK(name, ...)                                                           \
  extern "C" void s##name##_(__VA_ARGS__), d##name##_(__VA_ARGS__), c##name##_(__VA_ARGS__),       \
      z##name##_(__VA_ARGS__)
#define CU2CPP_LAPACK(W, name)                                                                     \
  ::cu2cpp::blas::pick<W>(s##name##_, d##name##_, c##name##_, z##name##_)

// NOLINTBEGIN(readability-identifier-naming): Fortran's names.
CU2CPP_DECLARE_LAPACK(getrf, const int &m, const int &n, void *a, const int &lda, int *pivots,
                      int &info);
CU2CPP_DECLARE_LAPACK(getrs, const char &trans, const int &n, const int &nrhs, const void *a,
                      const int &lda, const int *pivots, void *b, const int &ldb, int &info,
                      size_t);
CU2CPP_DECLARE_LAPACK(geqrf, const int &m, const int &n, void *a, const int &lda, void *tau,
                      void *work, const int &workSize, int &info);
CU2CPP_DECLARE_LAPACK(gels, const char &trans, const int &m, const int &n, const int &nrhs, void *a,
                      const int &lda, void *b, const int &ldb, void *work, const int &workSize,
                      int &info, size_t);
// NOLINTEND(readability-identifier-naming)

namespace cu2cpp::blas {

inline char letter(cublasOperation_t op) { return "NTC"[op]; }

/// LAPACK's `info` for a list of checks: minus the position of the first that fails, or else 0.
inline int badArgument(std::initializer_list<bool> valid) {
  const auto *bad = std::ranges::find(valid, false);
  return bad == valid.end() ? 0 : int(valid.begin() - bad) - 1;
}

/// Calls `routine(work, size)` once to ask for the size of its workspace, and again with one.
template <class W, class Routine> void withWorkspace(const Routine &routine) {
  W wanted{};
  routine(&wanted, -1);
  std::vector<W> work(size_t(std::real(wanted)) + 1);
  routine(work.data(), int(work.size()));
}

/// LU factorisation in place; with no row exchanges if `pivots` is null. Returns the position of
/// the first zero pivot, counted from 1, or else 0.
template <class W> int factorLu(int m, int n, W *a, int lda, int *pivots) {
  int info = 0;
  if (pivots) {
    // OpenBLAS's threaded form recurses with megabytes of locals, and starts at this size.
    constexpr double kFewestThreadedElements = 10000;
    const auto factor = [&] { CU2CPP_LAPACK(W, getrf)(m, n, a, lda, pivots, info); };
    if (double(m) * n < kFewestThreadedElements)
      factor();
    else
      onLargeStack(factor);
    return info;
  }
  const W minusOne = -1;
  for (int k = 0; k < std::min(m, n); ++k) {
    W *pivot = a + size_t(k) * lda + k;
    if (*pivot == W()) {
      info = info ? info : k + 1;
      continue;
    }
    for (int row = 1; row < m - k; ++row)
      pivot[row] /= *pivot;
    pick<W>(cblas_sger, cblas_dger, cblas_cgeru,
            cblas_zgeru)(CblasColMajor, m - k - 1, n - k - 1, byConvention(minusOne), pivot + 1, 1,
                         pivot + lda, lda, pivot + lda + 1, lda);
  }
  return info;
}

/// Solves op(A) X = B in place, from what factorLu() made of A.
template <class W>
void solveLu(cublasOperation_t op, int n, int nrhs, const W *a, int lda, const int *pivots, W *b,
             int ldb) {
  std::vector<int> inOrder;
  for (int row = 1; !pivots && row <= n; ++row)
    inOrder.push_back(row);
  int info = 0;
  CU2CPP_LAPACK(W, getrs)(letter(op), n, nrhs, a, lda, pivots ? pivots : inOrder.data(), b, ldb,
                          info, 1);
}

template <class W> void factorQr(int m, int n, W *a, int lda, W *tau) {
  int info = 0;
  withWorkspace<W>(
      [&](W *work, int size) { CU2CPP_LAPACK(W, geqrf)(m, n, a, lda, tau, work, size, info); });
}

} // namespace cu2cpp::blas
