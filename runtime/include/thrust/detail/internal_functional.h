// Makes the tests for equality in Thrust 1's `equal` and `remove` follow --ftz.
#pragma once

#include_next <thrust/detail/internal_functional.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../../cu2cpp/library_flushing.h"

THRUST_NAMESPACE_BEGIN
#define CU2CPP_EQUALITY(op, A, B)                                                                  \
  template <>                                                                                      \
  template <>                                                                                      \
  inline bool detail::equal_to<A>::operator()(const A &a, const B &b) const {                      \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }                                                                                                \
  template <> template <> inline bool detail::equal_to_value<B>::operator()(const A &a) const {    \
    return CU2CPP_FLUSHING(a, op, rhs);                                                            \
  }
CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_EQUALITY, ==)
#undef CU2CPP_EQUALITY
THRUST_NAMESPACE_END
#endif
