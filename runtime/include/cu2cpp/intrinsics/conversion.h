// Conversions in a named rounding direction, and reinterpretations of bits.
#pragma once

#include "../math/rounding.h"

#define CU2CPP_TO_INTEGER(mode, name, From, To)                                                    \
  CU2CPP_DEVICE_PURE To name##_##mode(From x) {                                                    \
    return cu2cpp::detail::toInteger<To>(                                                          \
        cu2cpp::math::roundToIntegral<cu2cpp::detail::Rounding::mode>(x));                         \
  }
#define CU2CPP_TO_FLOATING(mode, name, From, To)                                                   \
  CU2CPP_DEVICE_PURE To name##_##mode(From x) {                                                    \
    return cu2cpp::detail::toFloating<To, cu2cpp::detail::Rounding::mode>(x);                      \
  }
#define CU2CPP_REINTERPRET(name, From, To)                                                         \
  CU2CPP_DEVICE_PURE To name(From x) { return cu2cpp::detail::bitCast<To>(x); }

CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __float2int, float, int)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __float2uint, float, unsigned)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __float2ll, float, long long)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __float2ull, float, unsigned long long)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __double2int, double, int)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __double2uint, double, unsigned)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __double2ll, double, long long)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_INTEGER, __double2ull, double, unsigned long long)

CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __int2float, int, float)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __uint2float, unsigned, float)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __ll2float, long long, float)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __ull2float, unsigned long long, float)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __double2float, double, float)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __ll2double, long long, double)
CU2CPP_EACH_ROUNDING(CU2CPP_TO_FLOATING, __ull2double, unsigned long long, double)
CU2CPP_TO_FLOATING(rn, __int2double, int, double)
CU2CPP_TO_FLOATING(rn, __uint2double, unsigned, double)

CU2CPP_REINTERPRET(__float_as_int, float, int)
CU2CPP_REINTERPRET(__float_as_uint, float, unsigned)
CU2CPP_REINTERPRET(__int_as_float, int, float)
CU2CPP_REINTERPRET(__uint_as_float, unsigned, float)
CU2CPP_REINTERPRET(__double_as_longlong, double, long long)
CU2CPP_REINTERPRET(__longlong_as_double, long long, double)

#undef CU2CPP_REINTERPRET
#undef CU2CPP_TO_FLOATING
#undef CU2CPP_TO_INTEGER

CU2CPP_DEVICE_PURE int __double2hiint(double x) { return int(cu2cpp::math::bitsOf(x) >> 32); }
CU2CPP_DEVICE_PURE int __double2loint(double x) { return int(cu2cpp::math::bitsOf(x)); }
CU2CPP_DEVICE_PURE double __hiloint2double(int high, int low) {
  return cu2cpp::math::fromBits<double>(uint64_t(unsigned(high)) << 32 | unsigned(low));
}
