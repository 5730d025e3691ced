// Arithmetic and comparison for one 16-bit format; see family.inc. A float has more than twice the
// precision, so rounding its sum, product or quotient again gives the correctly rounded result.

// Each defines a function of scalars, from its `value` in terms of the floats a, b and c, and the
// same function of pairs.
#define CU2CPP_UNARY(name, pairName, value)                                                        \
  CU2CPP_PURE CU2CPP_SCALAR name(CU2CPP_SCALAR x) {                                                \
    const float a = CU2CPP_WIDEN(x);                                                               \
    return CU2CPP_ROUND(value);                                                                    \
  }                                                                                                \
  CU2CPP_PURE CU2CPP_PAIR pairName(CU2CPP_PAIR a) { return {name(a.x), name(a.y)}; }
#define CU2CPP_BINARY(name, pairName, value)                                                       \
  CU2CPP_PURE CU2CPP_SCALAR name(CU2CPP_SCALAR x, CU2CPP_SCALAR y) {                               \
    const float a = CU2CPP_WIDEN(x), b = CU2CPP_WIDEN(y);                                          \
    return CU2CPP_ROUND(value);                                                                    \
  }                                                                                                \
  CU2CPP_PURE CU2CPP_PAIR pairName(CU2CPP_PAIR a, CU2CPP_PAIR b) {                                 \
    return {name(a.x, b.x), name(a.y, b.y)};                                                       \
  }
#define CU2CPP_TERNARY(suffix, value)                                                              \
  CU2CPP_PURE CU2CPP_SCALAR __hfma##suffix(CU2CPP_SCALAR x, CU2CPP_SCALAR y, CU2CPP_SCALAR z) {    \
    const float a = cu2cpp::narrow::toOddFloat(                                                    \
        cu2cpp::narrow::multiplyAddToOdd<CU2CPP_SCALAR::Format::Product>(                          \
            CU2CPP_WIDEN(x), CU2CPP_WIDEN(y), CU2CPP_WIDEN(z)));                                   \
    return CU2CPP_ROUND(value);                                                                    \
  }                                                                                                \
  CU2CPP_PURE CU2CPP_PAIR __hfma2##suffix(CU2CPP_PAIR a, CU2CPP_PAIR b, CU2CPP_PAIR c) {           \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                         \
  }
#define CU2CPP_BASIC(name, op)                                                                     \
  CU2CPP_BINARY(__h##name, __h##name##2, a op b)                                                   \
  CU2CPP_BINARY(__h##name##_rn, __h##name##2_rn, a op b)                                           \
  CU2CPP_BINARY(__h##name##_sat, __h##name##2_sat, cu2cpp::math::clamp(a op b, 0.0f, 1.0f))

CU2CPP_BASIC(add, +)
CU2CPP_BASIC(sub, -)
CU2CPP_BASIC(mul, *)
CU2CPP_BINARY(__hdiv, __h2div, a / b)
CU2CPP_BINARY(__hmin, __hmin2, cu2cpp::math::fmin(a, b))
CU2CPP_BINARY(__hmax, __hmax2, cu2cpp::math::fmax(a, b))
CU2CPP_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? a + b : cu2cpp::math::fmin(a, b))
CU2CPP_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? a + b : cu2cpp::math::fmax(a, b))
CU2CPP_TERNARY(, a)
CU2CPP_TERNARY(_sat, cu2cpp::math::clamp(a, 0.0f, 1.0f))
CU2CPP_TERNARY(_relu, a <= 0 ? 0.0f : a)
CU2CPP_UNARY(__hneg, __hneg2, -a)
CU2CPP_UNARY(__habs, __habs2, cu2cpp::math::fabs(a))

/// Takes pairs as complex numbers.
CU2CPP_PURE CU2CPP_PAIR __hcmadd(CU2CPP_PAIR a, CU2CPP_PAIR b, CU2CPP_PAIR c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define CU2CPP_COMPARISON(name, test)                                                              \
  CU2CPP_PURE bool __h##name(CU2CPP_SCALAR x, CU2CPP_SCALAR y) {                                   \
    const float a = CU2CPP_WIDEN(x), b = CU2CPP_WIDEN(y);                                          \
    return test;                                                                                   \
  }                                                                                                \
  CU2CPP_PURE bool __hb##name##2(CU2CPP_PAIR a, CU2CPP_PAIR b) {                                   \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }                                                                                                \
  CU2CPP_PURE CU2CPP_PAIR __h##name##2(CU2CPP_PAIR a, CU2CPP_PAIR b) {                             \
    return {CU2CPP_ROUND(__h##name(a.x, b.x)), CU2CPP_ROUND(__h##name(a.y, b.y))};                 \
  }                                                                                                \
  CU2CPP_PURE unsigned __h##name##2_mask(CU2CPP_PAIR a, CU2CPP_PAIR b) {                           \
    return __h##name(a.x, b.x) * 0xffffu + __h##name(a.y, b.y) * 0xffff0000u;                      \
  }
// The forms that end in u are also true for a NaN.
#define CU2CPP_COMPARISONS(name, test)                                                             \
  CU2CPP_COMPARISON(name, test) CU2CPP_COMPARISON(name##u, (test) || a != a || b != b)

CU2CPP_COMPARISONS(eq, a == b)
CU2CPP_COMPARISONS(ne, a<b || a> b)
CU2CPP_COMPARISONS(lt, a < b)
CU2CPP_COMPARISONS(le, a <= b)
CU2CPP_COMPARISONS(gt, a > b)
CU2CPP_COMPARISONS(ge, a >= b)

CU2CPP_PURE bool __hisnan(CU2CPP_SCALAR a) { return __hneu(a, a); }
CU2CPP_PURE CU2CPP_PAIR __hisnan2(CU2CPP_PAIR a) { return __hneu2(a, a); }
CU2CPP_PURE int __hisinf(CU2CPP_SCALAR a) {
  return (CU2CPP_WIDEN(a) == __builtin_inff()) - (CU2CPP_WIDEN(a) == -__builtin_inff());
}

#define CU2CPP_OPERATOR(T, op, function)                                                           \
  CU2CPP_PURE T operator op(const T &a, const T &b) { return function(a, b); }                     \
  CU2CPP_MEMBER T &operator op##=(T & a, const T & b) { return a = function(a, b); }
#define CU2CPP_STEP(T, op, function, one)                                                          \
  CU2CPP_MEMBER T &operator op(T & a) { return a = function(a, one); }                             \
  CU2CPP_MEMBER T operator op(T &a, int) {                                                         \
    const T before = a;                                                                            \
    op a;                                                                                          \
    return before;                                                                                 \
  }
#define CU2CPP_TEST(T, op, function)                                                               \
  CU2CPP_PURE bool operator op(const T &a, const T &b) { return function(a, b); }
#define CU2CPP_OPERATORS(T, two, both, divide, one)                                                \
  CU2CPP_OPERATOR(T, +, __hadd##two)                                                               \
  CU2CPP_OPERATOR(T, -, __hsub##two) CU2CPP_OPERATOR(T, *, __hmul##two)                            \
      CU2CPP_OPERATOR(T, /, divide) CU2CPP_STEP(T, ++, __hadd##two, one)                           \
          CU2CPP_STEP(T, --, __hsub##two, one) CU2CPP_TEST(T, ==, both##eq##two)                   \
              CU2CPP_TEST(T, !=, both##neu##two) CU2CPP_TEST(T, <, both##lt##two)                  \
                  CU2CPP_TEST(T, <=, both##le##two) CU2CPP_TEST(T, >, both##gt##two)               \
                      CU2CPP_TEST(T, >=, both##ge##two) CU2CPP_PURE T                              \
                      operator+(const T &a) {                                                      \
    return a;                                                                                      \
  }                                                                                                \
  CU2CPP_PURE T operator-(const T &a) { return __hneg##two(a); }

#ifdef CU2CPP_WITH_OPERATORS
CU2CPP_OPERATORS(CU2CPP_SCALAR, , __h, __hdiv, CU2CPP_ROUND(1.0f))
#endif
#ifdef CU2CPP_WITH_PAIR_OPERATORS
CU2CPP_OPERATORS(CU2CPP_PAIR, 2, __hb, __h2div, CU2CPP_NAME(__float2, 2_rn)(1.0f))
#endif

#ifdef __CUDACC__
#define CU2CPP_MATH(name) CU2CPP_UNARY(h##name, h2##name, cu2cpp::device::name##f(a))
CU2CPP_MATH(ceil)
CU2CPP_MATH(floor)
CU2CPP_MATH(trunc)
CU2CPP_MATH(rint)
CU2CPP_MATH(sqrt)
CU2CPP_MATH(exp)
CU2CPP_MATH(exp2)
CU2CPP_MATH(exp10)
CU2CPP_MATH(log)
CU2CPP_MATH(log2)
CU2CPP_MATH(log10)
CU2CPP_MATH(sin)
CU2CPP_MATH(cos)
CU2CPP_MATH(tanh)
CU2CPP_UNARY(htanh_approx, h2tanh_approx, __tanhf(a))
CU2CPP_UNARY(hrcp, h2rcp, 1 / a)
CU2CPP_UNARY(hrsqrt, h2rsqrt, rsqrtf(a))
#undef CU2CPP_MATH
#endif

#undef CU2CPP_OPERATORS
#undef CU2CPP_TEST
#undef CU2CPP_STEP
#undef CU2CPP_OPERATOR
#undef CU2CPP_COMPARISONS
#undef CU2CPP_COMPARISON
#undef CU2CPP_BASIC
#undef CU2CPP_TERNARY
#undef CU2CPP_BINARY
#undef CU2CPP_UNARY
