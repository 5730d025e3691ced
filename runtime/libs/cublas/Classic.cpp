// The routines that cuBLAS shares with BLAS, apart from gemm, in each precision.
#include "Call.h"

using namespace cu2cpp;
using namespace cu2cpp::blas;

namespace {

/// A rank-k update of complex numbers allows one kind of transposition only.
Checked<cublasOperation_t> except(cublasOperation_t op, bool complex, cublasOperation_t refused) {
  return {op, isValid(op) && !(complex && op == refused)};
}

/// Level 1 reads nothing from a vector whose step is not positive.
int usable(int n, int increment) { return increment > 0 ? std::max(n, 0) : 0; }

} // namespace

#define V2(name) JOIN(cublas, name, _v2)
#define CUBLAS(name) V2(JOIN(UPPER, name, ))
#define CBLAS(name) JOIN(cblas_, LOWER, name)

#define ROUTINES "cublas/Classic.inc"
#include "blas/EachPrecision.inc"
