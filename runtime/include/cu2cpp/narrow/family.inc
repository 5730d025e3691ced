// Declares the types and functions of one 16-bit format. Whoever includes it first defines these,
// which it undefines:
//   CU2CPP_FORMAT               the format's struct in cu2cpp::narrow
//   CU2CPP_WORD                 its name within those of functions, such as `half`
//   CU2CPP_SCALAR, CU2CPP_PAIR  the names of the types
//   CU2CPP_WITH_CONVERSIONS, CU2CPP_WITH_OPERATORS and CU2CPP_WITH_PAIR_OPERATORS, if wanted

#include "../../vector_types.h"
#include "formats.h"

#ifdef __CUDACC__
#include "../../cuda_runtime.h"
#endif

#define CU2CPP_PASTE(a, b, c) a##b##c
#define CU2CPP_JOIN(a, b, c) CU2CPP_PASTE(a, b, c)
#define CU2CPP_NAME(before, after) CU2CPP_JOIN(before, CU2CPP_WORD, after)
#define CU2CPP_MEMBER __host__ __device__ CU2CPP_INLINE
#define CU2CPP_FROM_BITS(bits) CU2CPP_NAME(__ushort_as_, )(bits)
#define CU2CPP_WIDEN(value) CU2CPP_NAME(__, 2float)(value)
#define CU2CPP_ROUND(value) CU2CPP_FROM_BITS(cu2cpp::narrow::round<CU2CPP_SCALAR::Format>(value))

#include "types.inc"

#include "arithmetic.inc"

#ifdef __CUDACC__
CU2CPP_ATOMIC CU2CPP_SCALAR atomicAdd(CU2CPP_SCALAR *address, CU2CPP_SCALAR value) {
  return CU2CPP_FROM_BITS(cu2cpp::detail::atomicUpdate(&address->__x, [value](unsigned short old) {
    return __hadd(CU2CPP_FROM_BITS(old), value).__x;
  }));
}
CU2CPP_ATOMIC CU2CPP_PAIR atomicAdd(CU2CPP_PAIR *address, CU2CPP_PAIR value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

#define CU2CPP_SHUFFLE(name, Operand)                                                              \
  __device__ inline CU2CPP_SCALAR name(unsigned mask, CU2CPP_SCALAR value, Operand operand,        \
                                       int width = 32, CU2CPP_CALLER) {                            \
    return CU2CPP_FROM_BITS(name(mask, unsigned(value.__x), operand, width, site));                \
  }                                                                                                \
  __device__ inline CU2CPP_PAIR name(unsigned mask, CU2CPP_PAIR value, Operand operand,            \
                                     int width = 32, CU2CPP_CALLER) {                              \
    return cu2cpp::detail::bitCast<CU2CPP_PAIR>(                                                   \
        name(mask, cu2cpp::detail::bitCast<unsigned>(value), operand, width, site));               \
  }
CU2CPP_SHUFFLE(__shfl_sync, int)
CU2CPP_SHUFFLE(__shfl_up_sync, unsigned)
CU2CPP_SHUFFLE(__shfl_down_sync, unsigned)
CU2CPP_SHUFFLE(__shfl_xor_sync, int)
#undef CU2CPP_SHUFFLE
#endif

#undef CU2CPP_ROUND
#undef CU2CPP_WIDEN
#undef CU2CPP_FROM_BITS
#undef CU2CPP_MEMBER
#undef CU2CPP_NAME
#undef CU2CPP_JOIN
#undef CU2CPP_PASTE
#undef CU2CPP_WITH_PAIR_OPERATORS
#undef CU2CPP_WITH_OPERATORS
#undef CU2CPP_WITH_CONVERSIONS
#undef CU2CPP_PAIR
#undef CU2CPP_SCALAR
#undef CU2CPP_WORD
#undef CU2CPP_FORMAT
