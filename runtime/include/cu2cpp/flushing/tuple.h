// Makes the comparisons of std::tuple follow --ftz. Part of the stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "comparisons.h"

#include <tuple>

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

template <class Result, class Tuple, size_t... Index>
constexpr Result convertMembers(const Tuple &members, std::index_sequence<Index...>) {
  return Result(static_cast<std::tuple_element_t<Index, Result>>(std::get<Index>(members))...);
}

template <class... T, class... Other, IfAnyFlushed<Member<T, Other>...> = 0>
constexpr auto compared(const std::tuple<T...> &members, const std::tuple<Other...> &) {
  return flushing::convertMembers<std::tuple<Compared<T, Other>...>>(
      members, std::index_sequence_for<T...>());
}

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

// The type of the result leaves other tuples to the library, and lets a program ask whether the
// members can be compared.
#define CU2CPP_COMPARE(op)                                                                         \
  template <class A, class... MoreA, class B, class... MoreB>                                      \
  constexpr auto operator op(const tuple<A, MoreA...> &a, const tuple<B, MoreB...> &b)             \
      ->decltype(cu2cpp::flushing::compared(a, b) op cu2cpp::flushing::compared(b, a)) {           \
    return cu2cpp::flushing::compared(a, b) op cu2cpp::flushing::compared(b, a);                   \
  }

namespace std {
CU2CPP_EACH_BASIC_COMPARISON(CU2CPP_COMPARE)
} // namespace std

#undef CU2CPP_COMPARE

#include "../restore_macros.inc"
