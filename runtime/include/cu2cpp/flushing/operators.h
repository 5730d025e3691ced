// What the translator hands to an algorithm of the standard library under --ftz, in place of the
// operators that it would apply itself: `std::max(a, b, cu2cpp::flushing::Less())`. Part of the
// stable interface, as abi.h is.
#pragma once

#include "../hide_macros.inc"

#include "../bits.h"
#include "../library_flushing.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

#define CU2CPP_OPERATOR(Name, op)                                                                  \
  struct Name {                                                                                    \
    template <class A, class B> constexpr auto operator()(A &&a, B &&b) const {                    \
      return CU2CPP_FLUSHING(static_cast<A &&>(a), op, static_cast<B &&>(b));                      \
    }                                                                                              \
  };
CU2CPP_OPERATOR(Less, <)
CU2CPP_OPERATOR(Equal, ==)
CU2CPP_OPERATOR(Plus, +)
CU2CPP_OPERATOR(Minus, -)
CU2CPP_OPERATOR(Times, *)
#undef CU2CPP_OPERATOR

/// A number that an algorithm searches for, where the algorithm takes no predicate.
template <class T> struct Sought {
  const T &value;

  /// std::replace takes the new value as the same type as the old.
  constexpr operator const T &() const { return value; }
  template <class Element> friend constexpr bool operator==(Element &&element, Sought sought) {
    return Equal()(element, sought.value);
  }
};

template <class T, detail::If<std::is_arithmetic<T>::value> = 0>
constexpr Sought<T> sought(const T &value) {
  return {value};
}
/// Any other type has an operator that flushes, if it needs one.
template <class T, detail::If<!std::is_arithmetic<std::decay_t<T>>::value> = 0>
constexpr T &&sought(T &&value) {
  return static_cast<T &&>(value);
}

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

#include "../restore_macros.inc"
