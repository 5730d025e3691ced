// Makes the comparisons of Thrust 1's pairs follow --ftz. It defines the others by these two.
#pragma once

#include_next <thrust/pair.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_THRUST_PAIRS)
#include "../cu2cpp/flushing/tuple.h"

THRUST_NAMESPACE_BEGIN
#define CU2CPP_COMPARE(op)                                                                         \
  template <class B> bool operator op(const pair<float, B> &a, const pair<float, B> &b) {          \
    return std::tie(a.first, a.second) op std::tie(b.first, b.second);                             \
  }                                                                                                \
  template <class A, cu2cpp::detail::If<!std::is_same<A, float>::value> = 0>                       \
  bool operator op(const pair<A, float> &a, const pair<A, float> &b) {                             \
    return std::tie(a.first, a.second) op std::tie(b.first, b.second);                             \
  }
CU2CPP_COMPARE(==)
CU2CPP_COMPARE(<)
#undef CU2CPP_COMPARE
THRUST_NAMESPACE_END
#endif
