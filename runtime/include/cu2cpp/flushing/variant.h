// Makes the comparisons of std::variant follow --ftz. Part of the stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "comparisons.h"

#include <variant>

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

template <class... T> using IfAnyFloat = IfAnyFlushed<Member<T, T>...>;

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_COMPARE_AS(Result, op)                                                              \
  constexpr Result operator op(const variant<T, More...> &a, const variant<T, More...> &b) {       \
    if (a.index() != b.index() || a.valueless_by_exception())                                      \
      return a.index() + 1 op b.index() + 1; /* Without a value, the index is -1. */               \
    return std::visit(                                                                             \
        [](const auto &left, const auto &right) -> Result {                                        \
          if constexpr (is_same_v<decltype(left), decltype(right)>)                                \
            return CU2CPP_FLUSHING(left, op, right);                                               \
          else                                                                                     \
            __builtin_unreachable();                                                               \
        },                                                                                         \
        a, b);                                                                                     \
  }
#define CU2CPP_COMPARE(op)                                                                         \
  template <class T, class... More, cu2cpp::flushing::IfAnyFloat<T, More...> = 0>                  \
  CU2CPP_COMPARE_AS(bool, op)

namespace std {

// A variant defines no comparison by another.
CU2CPP_EACH_COMPARISON(CU2CPP_COMPARE)

#if __cplusplus > 201703L
template <three_way_comparable T, three_way_comparable... More,
          cu2cpp::flushing::IfAnyFloat<T, More...> = 0>
CU2CPP_COMPARE_AS(partial_ordering, <=>)
#endif

} // namespace std

#undef CU2CPP_COMPARE
#undef CU2CPP_COMPARE_AS

#include "../restore_macros.inc"
