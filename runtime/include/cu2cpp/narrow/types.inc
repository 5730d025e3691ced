// The scalar and pair types of one 16-bit format, and their conversions. cuda_fp16.h and
// cuda_bf16.h each include this once, by way of family.inc.

struct CU2CPP_SCALAR {
  using Format = cu2cpp::narrow::CU2CPP_FORMAT;
  using Raw = CU2CPP_JOIN(, CU2CPP_SCALAR, _raw);
  unsigned short __x;

  CU2CPP_SCALAR() = default;
  __host__ __device__ constexpr CU2CPP_SCALAR(const Raw &raw) : __x(raw.x) {}
  /// From the other 16-bit format.
  template <class Other, class = typename Other::Format>
  CU2CPP_MEMBER explicit CU2CPP_SCALAR(const Other &other)
      : __x(Format::nearest(Other::Format::widen(other.__x))) {}
  /// A template, so that the type stays trivially copyable.
  template <class = void> CU2CPP_MEMBER void operator=(const CU2CPP_SCALAR &other) volatile {
    __x = other.__x;
  }
  CU2CPP_MEMBER operator Raw() const { return {__x}; }
  CU2CPP_MEMBER operator Raw() const volatile { return {__x}; }

#ifdef CU2CPP_WITH_CONVERSIONS
#define CU2CPP_FROM(T)                                                                             \
  CU2CPP_MEMBER CU2CPP_SCALAR(T value) : __x(cu2cpp::narrow::round<Format>(value)) {}
#define CU2CPP_TO(T)                                                                               \
  CU2CPP_MEMBER operator T() const { return cu2cpp::narrow::toInteger<T>(Format::widen(__x)); }
#define CU2CPP_BOTH_WAYS(T)                                                                        \
  CU2CPP_FROM(T) CU2CPP_FROM(unsigned T) CU2CPP_TO(T) CU2CPP_TO(unsigned T)
  CU2CPP_FROM(float)
  CU2CPP_FROM(double)
  CU2CPP_BOTH_WAYS(short)
  CU2CPP_BOTH_WAYS(int)
  CU2CPP_BOTH_WAYS(long)
  CU2CPP_BOTH_WAYS(long long)
  CU2CPP_TO(char)
  CU2CPP_TO(signed char)
  CU2CPP_TO(unsigned char)
#undef CU2CPP_BOTH_WAYS
#undef CU2CPP_TO
#undef CU2CPP_FROM
  CU2CPP_MEMBER operator float() const { return Format::widen(__x); }
  CU2CPP_MEMBER constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

struct __align__(4) CU2CPP_PAIR {
  using Raw = CU2CPP_JOIN(, CU2CPP_PAIR, _raw);
  CU2CPP_SCALAR x, y;

  CU2CPP_PAIR() = default;
  __host__ __device__ constexpr CU2CPP_PAIR(const CU2CPP_SCALAR &x, const CU2CPP_SCALAR &y)
      : x(x), y(y) {}
  __host__ __device__ constexpr CU2CPP_PAIR(const Raw &raw)
      : x(CU2CPP_SCALAR::Raw{raw.x}), y(CU2CPP_SCALAR::Raw{raw.y}) {}
  CU2CPP_MEMBER operator Raw() const { return {x.__x, y.__x}; }
};

// In the names below, the format's name stands between the two arguments of CU2CPP_NAME.

CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__ushort_as_, )(unsigned short bits) {
  return CU2CPP_SCALAR::Raw{bits};
}
CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__short_as_, )(short bits) { return CU2CPP_FROM_BITS(bits); }
CU2CPP_PURE unsigned short CU2CPP_NAME(__, _as_ushort)(CU2CPP_SCALAR a) { return a.__x; }
CU2CPP_PURE short CU2CPP_NAME(__, _as_short)(CU2CPP_SCALAR a) { return short(a.__x); }

CU2CPP_PURE float CU2CPP_NAME(__, 2float)(CU2CPP_SCALAR a) {
  return CU2CPP_SCALAR::Format::widen(a.__x);
}
CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__float2, )(float a) { return CU2CPP_ROUND(a); }
CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__double2, )(double a) { return CU2CPP_ROUND(a); }

#define CU2CPP_FROM(mode, name, T)                                                                 \
  CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__##name##2, _##mode)(T a) {                               \
    return CU2CPP_FROM_BITS(                                                                       \
        (cu2cpp::narrow::round<CU2CPP_SCALAR::Format, cu2cpp::detail::Rounding::mode>(a)));        \
  }
#define CU2CPP_TO(mode, name, T)                                                                   \
  CU2CPP_PURE T CU2CPP_NAME(__, 2##name##_##mode)(CU2CPP_SCALAR a) {                               \
    return cu2cpp::narrow::toInteger<T>(                                                           \
        cu2cpp::math::roundToIntegral<cu2cpp::detail::Rounding::mode>(CU2CPP_WIDEN(a)));           \
  }
#define CU2CPP_BOTH_WAYS(mode, name, T)                                                            \
  CU2CPP_FROM(mode, name, T)                                                                       \
  CU2CPP_FROM(mode, u##name, unsigned T) CU2CPP_TO(mode, name, T)                                  \
      CU2CPP_TO(mode, u##name, unsigned T)
CU2CPP_EACH_ROUNDING(CU2CPP_FROM, float, float)
CU2CPP_EACH_ROUNDING(CU2CPP_BOTH_WAYS, short, short)
CU2CPP_EACH_ROUNDING(CU2CPP_BOTH_WAYS, int, int)
CU2CPP_EACH_ROUNDING(CU2CPP_BOTH_WAYS, ll, long long)
CU2CPP_TO(rz, char, signed char)
CU2CPP_TO(rz, uchar, unsigned char)
#undef CU2CPP_BOTH_WAYS
#undef CU2CPP_TO
#undef CU2CPP_FROM

CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(make_, 2)(CU2CPP_SCALAR x, CU2CPP_SCALAR y) { return {x, y}; }
CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__halves2, 2)(CU2CPP_SCALAR x, CU2CPP_SCALAR y) {
  return {x, y};
}
CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__floats2, 2_rn)(float x, float y) {
  return {CU2CPP_ROUND(x), CU2CPP_ROUND(y)};
}
CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__float2, 2_rn)(float a) {
  return {CU2CPP_ROUND(a), CU2CPP_ROUND(a)};
}
CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__float22, 2_rn)(float2 a) {
  return {CU2CPP_ROUND(a.x), CU2CPP_ROUND(a.y)};
}
CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(CU2CPP_NAME(__, 2), 2)(CU2CPP_SCALAR a) { return {a, a}; }
CU2CPP_PURE float2 CU2CPP_NAME(__, 22float2)(CU2CPP_PAIR a) {
  return {CU2CPP_WIDEN(a.x), CU2CPP_WIDEN(a.y)};
}
CU2CPP_PURE CU2CPP_PAIR __lowhigh2highlow(CU2CPP_PAIR a) { return {a.y, a.x}; }

#define CU2CPP_PART(side, part)                                                                    \
  CU2CPP_PURE float __##side##2float(CU2CPP_PAIR a) { return CU2CPP_WIDEN(a.part); }               \
  CU2CPP_PURE CU2CPP_SCALAR CU2CPP_NAME(__##side##2, )(CU2CPP_PAIR a) { return a.part; }           \
  CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__##side##2, 2)(CU2CPP_PAIR a) { return {a.part, a.part}; }  \
  CU2CPP_PURE CU2CPP_PAIR CU2CPP_NAME(__##side##s2, 2)(CU2CPP_PAIR a, CU2CPP_PAIR b) {             \
    return {a.part, b.part};                                                                       \
  }
CU2CPP_PART(low, x)
CU2CPP_PART(high, y)
#undef CU2CPP_PART
