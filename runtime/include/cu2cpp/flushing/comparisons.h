// Makes the standard library's pairs, tuples, arrays and variants follow --ftz when they compare
// the floats that they hold. Each operator here is more specialised than the library's, which
// defines its other comparisons by these.
#pragma once

#include "../bits.h"
#include "../library_flushing.h"

#include <array>
#include <tuple>
#include <utility>
#include <variant>

namespace cu2cpp {
inline namespace v1 {
namespace flushing {

/// Compares as a flushed float. It is another type, so the library's own operators take it.
struct Float {
  Float() = default;
  constexpr Float(float number) : value(CU2CPP_FLUSHED(number)) {}
  constexpr operator float() const { return value; }

  float value;
};

template <class T> constexpr bool kIsFloat = std::is_same<std::decay_t<T>, float>::value;
template <class... T> constexpr bool kAnyFloat = false;
template <class T, class... More>
constexpr bool kAnyFloat<T, More...> = kIsFloat<T> || kAnyFloat<More...>;
template <class... T> using IfAnyFloat = detail::If<kAnyFloat<T...>>;

/// What stands for a member of type T in a comparison.
template <class T>
using Compared = std::conditional_t<kIsFloat<T>, Float, const std::remove_reference_t<T> &>;

template <class A, class B> constexpr auto compared(const std::pair<A, B> &members) {
  return std::pair<Compared<A>, Compared<B>>(members.first, members.second);
}

template <class... T, size_t... Index>
constexpr auto compared(const std::tuple<T...> &members, std::index_sequence<Index...>) {
  return std::tuple<Compared<T>...>(std::get<Index>(members)...);
}
template <class... T> constexpr auto compared(const std::tuple<T...> &members) {
  return flushing::compared(members, std::index_sequence_for<T...>());
}

template <size_t Count> constexpr auto compared(const std::array<float, Count> &members) {
  std::array<Float, Count> result = {};
  for (size_t i = 0; i < Count; ++i)
    result[i] = members[i];
  return result;
}

} // namespace flushing
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_COMPARE_MEMBERS(op)                                                                 \
  {                                                                                                \
    return cu2cpp::flushing::compared(a) op cu2cpp::flushing::compared(b);                         \
  }
#define CU2CPP_COMPARE_PAIRS(Result, op, Number)                                                   \
  template <class B>                                                                               \
  constexpr Result operator op(const pair<Number, B> &a, const pair<Number, B> &b)                 \
      CU2CPP_COMPARE_MEMBERS(                                                                      \
          op) template <class A, cu2cpp::detail::If<!cu2cpp::flushing::kIsFloat<A>> = 0>           \
      constexpr Result operator op(const pair<A, Number> &a, const pair<A, Number> &b)             \
          CU2CPP_COMPARE_MEMBERS(op)
#define CU2CPP_COMPARE(Result, op)                                                                 \
  CU2CPP_COMPARE_PAIRS(Result, op, float)                                                          \
  CU2CPP_COMPARE_PAIRS(Result, op, const float)                                                    \
  CU2CPP_COMPARE_PAIRS(Result, op, float &)                                                        \
  CU2CPP_COMPARE_PAIRS(Result, op, const float &)                                                  \
  template <class A, class... MoreA, class B, class... MoreB,                                      \
            cu2cpp::flushing::IfAnyFloat<A, MoreA..., B, MoreB...> = 0>                            \
  constexpr Result operator op(const tuple<A, MoreA...> &a, const tuple<B, MoreB...> &b)           \
      CU2CPP_COMPARE_MEMBERS(op) template <size_t Count>                                           \
      constexpr Result operator op(const array<float, Count> &a, const array<float, Count> &b)     \
          CU2CPP_COMPARE_MEMBERS(op)

/// A variant defines no comparison by another.
#define CU2CPP_COMPARE_VARIANTS_AS(Result, op)                                                     \
  template <class T, class... More, cu2cpp::flushing::IfAnyFloat<T, More...> = 0>                  \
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
#define CU2CPP_COMPARE_VARIANTS(op) CU2CPP_COMPARE_VARIANTS_AS(bool, op)

namespace std {

CU2CPP_COMPARE(bool, ==)
#ifdef __cpp_lib_three_way_comparison
CU2CPP_COMPARE(auto, <=>)
CU2CPP_COMPARE_VARIANTS_AS(partial_ordering, <=>)
#else
CU2CPP_COMPARE(bool, <)
#endif

#ifdef __cpp_lib_variant
CU2CPP_EACH_COMPARISON(CU2CPP_COMPARE_VARIANTS)
#endif

} // namespace std

#undef CU2CPP_COMPARE_VARIANTS
#undef CU2CPP_COMPARE_VARIANTS_AS
#undef CU2CPP_COMPARE
#undef CU2CPP_COMPARE_PAIRS
#undef CU2CPP_COMPARE_MEMBERS
