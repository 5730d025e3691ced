// What makes pairs and tuples follow --ftz when they compare the floats that they hold. An operator
// that is more specialised than the library's flushes the members, and hands them to the library's.
#pragma once

#include "../bits.h"
#include "../library_flushing.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

/// A number that has been flushed. It is no longer a float, so the library's own operators take it.
template <class T> struct Flushed {
  template <class Number>
  constexpr explicit Flushed(Number number) : value(CU2CPP_FLUSHED(number)) {}
  constexpr operator T() const { return value; }

  T value;
};

/// How a member of type T is compared with one of type Other. A class has operators of its own,
/// which get the member as it is.
template <class T, class Other, class = void> struct Member : std::false_type {
  using type = const std::remove_reference_t<T> &;
};
template <class T, class Other>
struct Member<T, Other,
              std::enable_if_t<std::is_arithmetic<std::decay_t<T>>::value &&
                               std::is_arithmetic<std::decay_t<Other>>::value &&
                               (std::is_same<std::decay_t<T>, float>::value ||
                                std::is_same<std::decay_t<Other>, float>::value)>>
    : std::true_type {
  using type = Flushed<std::common_type_t<T, Other>>;
};
template <class T, class Other = T> using Compared = typename Member<T, Other>::type;

template <class... Members> constexpr bool kAnyFlushed = false;
template <class First, class... More>
constexpr bool kAnyFlushed<First, More...> = First::value || kAnyFlushed<More...>;
template <class... Members> using IfAnyFlushed = detail::If<kAnyFlushed<Members...>>;

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

/// The standard library defines the other comparisons of pairs, tuples and arrays by these.
#if __cplusplus > 201703L
#define CU2CPP_EACH_BASIC_COMPARISON(define) define(==) define(<=>)
#else
#define CU2CPP_EACH_BASIC_COMPARISON(define) define(==) define(<)
#endif
