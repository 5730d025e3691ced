// Makes the comparisons of std::optional follow --ftz. Part of the stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "../library_flushing.h"

#include <optional>

namespace std {

#define CU2CPP_FLUSH_OPTIONALS_OF(Result, op, A, B)                                                \
  template <> constexpr Result operator op(const optional<A> &a, const optional<B> &b) {           \
    return a && b ? CU2CPP_FLUSHING(*a, op, *b) : a.has_value() op b.has_value();                  \
  }                                                                                                \
  template <> constexpr Result operator op(const optional<A> &a, const B &b) {                     \
    return a op optional<B>(b);                                                                    \
  }
#define CU2CPP_FLUSH_VALUE_FIRST(op, A, B)                                                         \
  template <> constexpr bool operator op(const A &a, const optional<B> &b) {                       \
    return optional<A>(a) op b;                                                                    \
  }
#define CU2CPP_FLUSH_OPTIONALS(op)                                                                 \
  CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_FLUSH_OPTIONALS_OF, bool, op)                                   \
  CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_FLUSH_VALUE_FIRST, op)
#ifdef __cpp_lib_three_way_comparison
CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_FLUSH_OPTIONALS_OF, partial_ordering, <=>)
#endif
CU2CPP_EACH_COMPARISON(CU2CPP_FLUSH_OPTIONALS)
#undef CU2CPP_FLUSH_VALUE_FIRST
#undef CU2CPP_FLUSH_OPTIONALS
#undef CU2CPP_FLUSH_OPTIONALS_OF

} // namespace std

#include "../restore_macros.inc"
