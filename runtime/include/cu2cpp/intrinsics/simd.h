// Intrinsics on the two halves or four bytes of a word, and the dynamic-programming ones.
#pragma once

#include "../bits.h"

namespace cu2cpp {
inline namespace v1 {
namespace simd {

using detail::greater;
using detail::lesser;

template <class Part> CU2CPP_PURE int part(unsigned word, unsigned index) {
  return Part(word >> 8 * sizeof(Part) * index);
}
template <class Part> CU2CPP_PURE unsigned place(int value, unsigned index) {
  return unsigned(std::make_unsigned_t<Part>(value)) << 8 * sizeof(Part) * index;
}
template <class Part> CU2CPP_PURE int saturated(int value) {
  return detail::clamp<int>(value, detail::kLowest<Part>, detail::kHighest<Part>);
}
CU2CPP_PURE int distance(int a, int b) { return a > b ? a - b : b - a; }

} // namespace simd
} // namespace v1
} // namespace cu2cpp

// Adds up `term` over the parts i, which are a, b and c of the words x, y and z.
#define CU2CPP_SUM_OF_PARTS(name, parameters, Type, y, z, term)                                    \
  CU2CPP_DEVICE_PURE unsigned name parameters {                                                    \
    using namespace cu2cpp::simd;                                                                  \
    using Part = Type;                                                                             \
    unsigned result = 0;                                                                           \
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {                      \
      __attribute__((unused)) const int a = part<Part>(x, i), b = part<Part>(y, i),                \
                                        c = part<Part>(z, i);                                      \
      result += term;                                                                              \
    }                                                                                              \
    return result;                                                                                 \
  }
#define CU2CPP_UNARY(name, value)                                                                  \
  CU2CPP_SUM_OF_PARTS(name##2, (unsigned x), int16_t, 0, 0, place<Part>(value, i))                 \
  CU2CPP_SUM_OF_PARTS(name##4, (unsigned x), int8_t, 0, 0, place<Part>(value, i))
#define CU2CPP_BINARY_SUM(name, sign, term)                                                        \
  CU2CPP_SUM_OF_PARTS(name##2, (unsigned x, unsigned y), sign##16_t, y, 0, term)                   \
  CU2CPP_SUM_OF_PARTS(name##4, (unsigned x, unsigned y), sign##8_t, y, 0, term)
#define CU2CPP_BINARY(name, sign, value) CU2CPP_BINARY_SUM(name, sign, place<Part>(value, i))
#define CU2CPP_BOTH_SIGNS(name, value)                                                             \
  CU2CPP_BINARY(name##s, int, value) CU2CPP_BINARY(name##u, uint, value)
// Processors have one instruction for these, which our plugin for vectors can use. A compiler's
// own vectoriser would give up on a loop that already holds vectors.
#ifdef CU2CPP_EXPLICIT_VECTORS
#define CU2CPP_ON_VECTORS(name, Part, operation)                                                   \
  CU2CPP_DEVICE_PURE unsigned name(unsigned x, unsigned y) {                                       \
    typedef Part Parts __attribute__((vector_size(4)));                                            \
    return __builtin_bit_cast(unsigned, __builtin_elementwise_##operation(Parts(x), Parts(y)));    \
  }
#define CU2CPP_NATIVE(name, sign, operation, value)                                                \
  CU2CPP_ON_VECTORS(name##2, sign##16_t, operation) CU2CPP_ON_VECTORS(name##4, sign##8_t, operation)
#else
#define CU2CPP_NATIVE(name, sign, operation, value) CU2CPP_BINARY(name, sign, value)
#endif
#define CU2CPP_ORDERING(name, op)                                                                  \
  CU2CPP_BOTH_SIGNS(__vcmp##name, -int(a op b)) CU2CPP_BOTH_SIGNS(__vset##name, a op b)

CU2CPP_UNARY(__vabs, distance(a, 0))
CU2CPP_UNARY(__vabsss, saturated<Part>(distance(a, 0)))
CU2CPP_UNARY(__vneg, -a)
CU2CPP_UNARY(__vnegss, saturated<Part>(-a))
CU2CPP_BINARY(__vadd, uint, a + b)
CU2CPP_NATIVE(__vaddss, int, add_sat, saturated<Part>(a + b))
CU2CPP_NATIVE(__vaddus, uint, add_sat, saturated<Part>(a + b))
CU2CPP_BINARY(__vsub, uint, a - b)
CU2CPP_NATIVE(__vsubss, int, sub_sat, saturated<Part>(a - b))
CU2CPP_NATIVE(__vsubus, uint, sub_sat, saturated<Part>(a - b))
CU2CPP_BINARY(__vhaddu, uint, (a + b) >> 1)
CU2CPP_BOTH_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1)
CU2CPP_BOTH_SIGNS(__vabsdiff, distance(a, b))
CU2CPP_NATIVE(__vmaxs, int, max, greater(a, b))
CU2CPP_NATIVE(__vmaxu, uint, max, greater(a, b))
CU2CPP_NATIVE(__vmins, int, min, lesser(a, b))
CU2CPP_NATIVE(__vminu, uint, min, lesser(a, b))
CU2CPP_BINARY_SUM(__vsads, int, distance(a, b))
CU2CPP_BINARY_SUM(__vsadu, uint, distance(a, b))
CU2CPP_BINARY(__vcmpeq, uint, -int(a == b))
CU2CPP_BINARY(__vcmpne, uint, -int(a != b))
CU2CPP_BINARY(__vseteq, uint, a == b)
CU2CPP_BINARY(__vsetne, uint, a != b)
CU2CPP_ORDERING(lt, <)
CU2CPP_ORDERING(le, <=)
CU2CPP_ORDERING(gt, >)
CU2CPP_ORDERING(ge, >=)

#define CU2CPP_DYNAMIC(name, pick, op, T, word, Half, halves)                                      \
  CU2CPP_DEVICE_PURE T __vi##name##3_##word(T a, T b, T c) {                                       \
    return cu2cpp::simd::pick(cu2cpp::simd::pick(a, b), c);                                        \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __viadd##name##_##word(T a, T b, T c) {                                     \
    return cu2cpp::simd::pick(T(unsigned(a) + unsigned(b)), c);                                    \
  }                                                                                                \
  __device__ CU2CPP_INLINE T __vib##name##_##word(T a, T b, bool *first) {                         \
    *first = a op b;                                                                               \
    return cu2cpp::simd::pick(a, b);                                                               \
  }                                                                                                \
  CU2CPP_SUM_OF_PARTS(__vi##name##3_##halves, (unsigned x, unsigned y, unsigned z), Half, y, z,    \
                      place<Part>(pick(pick(a, b), c), i))                                         \
  CU2CPP_SUM_OF_PARTS(__viadd##name##_##halves, (unsigned x, unsigned y, unsigned z), Half, y, z,  \
                      place<Part>(pick<int>(Part(a + b), c), i))                                   \
  __device__ CU2CPP_INLINE unsigned __vib##name##_##halves(unsigned x, unsigned y,                 \
                                                           bool *firstHigh, bool *firstLow) {      \
    *firstHigh = Half(x >> 16) op Half(y >> 16);                                                   \
    *firstLow = Half(x) op Half(y);                                                                \
    return __vi##name##3_##halves(x, y, y);                                                        \
  }
#define CU2CPP_RELU(name, pick, op)                                                                \
  CU2CPP_DYNAMIC(name, pick, op, int, s32, int16_t, s16x2)                                         \
  CU2CPP_DYNAMIC(name, pick, op, unsigned, u32, uint16_t, u16x2)                                   \
  CU2CPP_RELU_FORMS(name, int, s32, cu2cpp::simd::greater<int>)                                    \
  CU2CPP_RELU_FORMS(name, unsigned, s16x2, __vmaxs2)
#define CU2CPP_RELU_FORMS(name, T, type, larger)                                                   \
  CU2CPP_DEVICE_PURE T __vi##name##3_##type##_relu(T a, T b, T c) {                                \
    return larger(__vi##name##3_##type(a, b, c), 0);                                               \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __vi##name##_##type##_relu(T a, T b) {                                      \
    return __vi##name##3_##type##_relu(a, b, b);                                                   \
  }                                                                                                \
  CU2CPP_DEVICE_PURE T __viadd##name##_##type##_relu(T a, T b, T c) {                              \
    return larger(__viadd##name##_##type(a, b, c), 0);                                             \
  }

CU2CPP_RELU(max, greater, >=)
CU2CPP_RELU(min, lesser, <=)

#undef CU2CPP_RELU_FORMS
#undef CU2CPP_RELU
#undef CU2CPP_DYNAMIC
#undef CU2CPP_ORDERING
#undef CU2CPP_NATIVE
#undef CU2CPP_ON_VECTORS
#undef CU2CPP_BOTH_SIGNS
#undef CU2CPP_BINARY
#undef CU2CPP_BINARY_SUM
#undef CU2CPP_UNARY
#undef CU2CPP_SUM_OF_PARTS
