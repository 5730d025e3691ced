// Loops over guarded operators, intrinsics and narrow floats, each of which must be vectorised.
#include "loop.h"

#include <cuda_fp8.h>

using cu2cpp::divisor;
using cu2cpp::saturate;
using cu2cpp::shift;

LOOP(divide, int, x / divisor(y))
LOOP(remainder, unsigned, x % divisor(y))
LOOP(constant, int, x / divisor(7) + y)
LOOP(shift, int, (x << shift(y)) + (x >> shift(y)))
LOOP(saturate, float, saturate<int>(x) + saturate<unsigned>(y))
LOOP(saturate, double, saturate<int>(x))
LOOP(fast, float, __expf(x) + __logf(y) + __sinf(x) + __powf(x, y) + __fdividef(x, y))
LOOP(rounded, float, __fadd_rn(__fmul_rn(x, y), __float2int_rd(x)))
LOOP(bytes, unsigned, __vaddus4(x, y) + __byte_perm(x, y, 0x3614) + __umulhi(x, y))
LOOP(product, half, x *y)
LOOP(fma, half, __hfma(x, y, x))
LOOP(product, nv_bfloat16, x *y)
LOOP(fma, half2, __hfma2(x, y, x))
LOOP(fp8, float, float(__nv_fp8_e4m3(x)))
