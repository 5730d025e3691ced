// Makes the comparisons of std::pair follow --ftz. Part of the stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "comparisons.h"

#include <bits/stl_pair.h> // <utility> declares further names, which the program may use itself.

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

template <class A, class B>
constexpr std::pair<Compared<A>, Compared<B>> compared(const std::pair<A, B> &members) {
  return {Compared<A>(members.first), Compared<B>(members.second)};
}

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

// The type of the result lets a program ask whether the members can be compared.
#define CU2CPP_COMPARE_PAIRS(op, A, B)                                                             \
  constexpr auto operator op(const pair<A, B> &a, const pair<A, B> &b)                             \
      ->decltype(cu2cpp::flushing::compared(a) op cu2cpp::flushing::compared(b)) {                 \
    return cu2cpp::flushing::compared(a) op cu2cpp::flushing::compared(b);                         \
  }
#define CU2CPP_COMPARE_FIRST(op, Float) template <class T> CU2CPP_COMPARE_PAIRS(op, Float, T)
#define CU2CPP_COMPARE_SECOND(op, Float)                                                           \
  template <class T, cu2cpp::detail::If<!cu2cpp::flushing::Member<T, T>::value> = 0>               \
  CU2CPP_COMPARE_PAIRS(op, T, Float)
#define CU2CPP_EACH_FLOAT(define, op)                                                              \
  define(op, float) define(op, const float) define(op, float &) define(op, const float &)
#define CU2CPP_COMPARE(op)                                                                         \
  CU2CPP_EACH_FLOAT(CU2CPP_COMPARE_FIRST, op) CU2CPP_EACH_FLOAT(CU2CPP_COMPARE_SECOND, op)

namespace std {
CU2CPP_EACH_BASIC_COMPARISON(CU2CPP_COMPARE)
} // namespace std

#undef CU2CPP_COMPARE
#undef CU2CPP_EACH_FLOAT
#undef CU2CPP_COMPARE_SECOND
#undef CU2CPP_COMPARE_FIRST
#undef CU2CPP_COMPARE_PAIRS

#include "../restore_macros.inc"
