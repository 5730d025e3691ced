// Makes Thrust 1's binary searches follow --ftz.
#pragma once

#include_next <thrust/binary_search.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../cu2cpp/library_flushing.h"

THRUST_NAMESPACE_BEGIN
#define CU2CPP_ORDER(op, A, B)                                                                     \
  template <>                                                                                      \
  inline bool system::detail::generic::detail::binary_search_less::operator()(const A &a,          \
                                                                              const B &b) const {  \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }
CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_ORDER, <)
#undef CU2CPP_ORDER
THRUST_NAMESPACE_END
#endif
