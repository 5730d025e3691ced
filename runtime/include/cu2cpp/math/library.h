// The math that the runtime library computes, because it is rare or long.
#pragma once

#include "../bits.h"

#define CU2CPP_LIBRARY_MATH                                                                        \
  __host__ __device__ CU2CPP_EFFECT("pure") CU2CPP_API __attribute__((const))

namespace cu2cpp {
inline namespace v1 {
namespace math {

CU2CPP_LIBRARY_MATH double erfinv(double x) noexcept;
CU2CPP_LIBRARY_MATH double erfcinv(double x) noexcept;
CU2CPP_LIBRARY_MATH double erfcx(double x) noexcept;
CU2CPP_LIBRARY_MATH double normcdfinv(double x) noexcept;
CU2CPP_LIBRARY_MATH double rcbrt(double x) noexcept;
/// The modified Bessel function of the first kind, of order 0 or 1.
CU2CPP_LIBRARY_MATH double besselI(int order, double x) noexcept;

/// The length of a vector, or its reciprocal, with no overflow on the way.
__host__ __device__ CU2CPP_EFFECT("reads") CU2CPP_API
    __attribute__((pure)) double length(int count, const double *parts, bool reciprocal) noexcept;

enum class Operation { Add, Multiply, Divide, SquareRoot, MultiplyAdd };

/// One IEEE 754 operation in any rounding direction. It uses as many operands as it takes.
CU2CPP_LIBRARY_MATH float directed(detail::Rounding mode, Operation operation, float a, float b,
                                   float c) noexcept;
CU2CPP_LIBRARY_MATH double directed(detail::Rounding mode, Operation operation, double a, double b,
                                    double c) noexcept;

} // namespace math
} // namespace v1
} // namespace cu2cpp

#undef CU2CPP_LIBRARY_MATH
