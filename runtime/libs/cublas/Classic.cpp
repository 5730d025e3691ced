// The routines that cuBLAS shares with BLAS, apart from gemm, in each precision.
#include "Call.h"
#include "Operands.h"
#include "ZeroAlpha.h"

#include <cmath>
#include <tuple>

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

/// A rank-k update of complex numbers allows one kind of transposition only.
Checked<cublasOperation_t> except(cublasOperation_t op, bool complex, cublasOperation_t refused) {
  return {op, isValid(op) && !(complex && op == refused)};
}

/// Level 1 reads nothing from a vector whose step is not positive.
int usable(int n, int increment) { return increment > 0 ? std::max(n, 0) : 0; }

/// The position, counted from 1, of the first element whose size no other's is `beyond`. A NaN is
/// passed over, which OpenBLAS does on some processors only.
template <class W, class Beyond> int findExtreme(const W *x, int n, int increment, Beyond beyond) {
  const auto sizeAt = [=](long index) {
    const W element = x[index * increment];
    return std::abs(std::real(element)) + std::abs(std::imag(element));
  };
  const int count = usable(n, increment);
  int best = 0;
  while (best < count && std::isnan(sizeAt(best)))
    ++best;
  if (best == count)
    return std::min(count, 1);
  auto extreme = sizeAt(best);
  for (int index = best + 1; index < count; ++index)
    if (beyond(sizeAt(index), extreme)) [[unlikely]] {
      extreme = sizeAt(index);
      best = index;
    }
  return best + 1;
}

/// OpenBLAS skips the column for a zero in x, which is wrong if x holds an infinity or NaN too. Its
/// update of rank two skips nothing.
template <class One, class Two> auto rankOneUpdate(One rankOne, Two rankTwo) {
  return [=](auto order, auto uplo, int n, auto alpha, const auto *x, int incx, auto... matrix) {
    for (long i = 0; alpha != 0 && i < n; ++i)
      if (!std::isfinite(x[i * std::abs(incx)]))
        return rankTwo(order, uplo, n, alpha / 2, x, incx, x, incx, matrix...);
    rankOne(order, uplo, n, alpha, x, incx, matrix...);
  };
}

} // namespace

#define V2(name) JOIN(cublas, name, _v2)
#define CUBLAS(name) V2(JOIN(UPPER, name, ))
#define CBLAS(name) JOIN(cblas_, LOWER, name)

#define ROUTINES "cublas/Classic.inc"
#include "blas/EachPrecision.inc"
