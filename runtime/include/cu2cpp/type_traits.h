// The type traits of cuda::std, which libraries overload and specialise beside those of std. Each
// answers as std's does, but with a constant of cuda::std. The rest only name types, and are std's.
#pragma once

#include "qualifiers.h"

#include <cstddef>
#include <type_traits>

namespace cuda {
namespace std {

using namespace ::std;

template <class T, T Value> struct integral_constant : ::std::integral_constant<T, Value> {
  using type = integral_constant;
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

namespace detail {

/// The 128-bit integers are integers here even under -std=c++17, where std's traits deny that.
/// A trait of kinds therefore asks std about `Like`, a narrower integer of the same sign.
template <class T> struct Width {
  using Like = T;
  static constexpr bool kIsWide = false;
};
template <class Narrow> struct WideLike {
  using Like = Narrow;
  static constexpr bool kIsWide = true;
};
template <> struct Width<__int128_t> : WideLike<long> {};
template <> struct Width<__uint128_t> : WideLike<unsigned long> {};

template <class From, class To> struct WithQualifiersOf {
  using Plain = conditional_t<::std::is_const<From>::value, const To, To>;
  using type = conditional_t<::std::is_volatile<From>::value, volatile Plain, Plain>;
};

} // namespace detail

template <class T>
struct make_signed : conditional_t<detail::Width<remove_cv_t<T>>::kIsWide,
                                   detail::WithQualifiersOf<T, __int128_t>, ::std::make_signed<T>> {
};
template <class T> using make_signed_t = typename make_signed<T>::type;
template <class T>
struct make_unsigned
    : conditional_t<detail::Width<remove_cv_t<T>>::kIsWide,
                    detail::WithQualifiersOf<T, __uint128_t>, ::std::make_unsigned<T>> {};
template <class T> using make_unsigned_t = typename make_unsigned<T>::type;

#define CU2CPP_KIND(name)                                                                          \
  template <class T>                                                                               \
  struct name : bool_constant<::std::name<typename detail::Width<remove_cv_t<T>>::Like>::value> {  \
  };                                                                                               \
  template <class T> constexpr bool name##_v = name<T>::value;
#define CU2CPP_TRAIT(name)                                                                         \
  template <class T> struct name : bool_constant<::std::name<T>::value> {};                        \
  template <class T> constexpr bool name##_v = name<T>::value;
#define CU2CPP_RELATION(name)                                                                      \
  template <class A, class B> struct name : bool_constant<::std::name<A, B>::value> {};            \
  template <class A, class B> constexpr bool name##_v = name<A, B>::value;
#define CU2CPP_CALL_TRAIT(name)                                                                    \
  template <class T, class... Arguments>                                                           \
  struct name : bool_constant<::std::name<T, Arguments...>::value> {};                             \
  template <class T, class... Arguments> constexpr bool name##_v = name<T, Arguments...>::value;
#define CU2CPP_MEASURE(name)                                                                       \
  template <class T> struct name : integral_constant<::std::size_t, ::std::name<T>::value> {};     \
  template <class T> constexpr ::std::size_t name##_v = name<T>::value;
#define CU2CPP_WITH_VARIANTS(define, ability)                                                      \
  define(is_##ability) define(is_trivially_##ability) define(is_nothrow_##ability)

CU2CPP_TRAIT(is_void)
CU2CPP_TRAIT(is_null_pointer)
CU2CPP_KIND(is_integral)
CU2CPP_TRAIT(is_floating_point)
CU2CPP_TRAIT(is_array)
CU2CPP_TRAIT(is_enum)
CU2CPP_TRAIT(is_union)
CU2CPP_TRAIT(is_class)
CU2CPP_TRAIT(is_function)
CU2CPP_TRAIT(is_pointer)
CU2CPP_TRAIT(is_lvalue_reference)
CU2CPP_TRAIT(is_rvalue_reference)
CU2CPP_TRAIT(is_member_object_pointer)
CU2CPP_TRAIT(is_member_function_pointer)
CU2CPP_KIND(is_fundamental)
CU2CPP_KIND(is_arithmetic)
CU2CPP_KIND(is_scalar)
CU2CPP_TRAIT(is_object)
CU2CPP_KIND(is_compound)
CU2CPP_TRAIT(is_reference)
CU2CPP_TRAIT(is_member_pointer)
CU2CPP_TRAIT(is_const)
CU2CPP_TRAIT(is_volatile)
CU2CPP_TRAIT(is_trivially_copyable)
CU2CPP_TRAIT(is_standard_layout)
CU2CPP_TRAIT(is_empty)
CU2CPP_TRAIT(is_polymorphic)
CU2CPP_TRAIT(is_abstract)
CU2CPP_TRAIT(is_final)
CU2CPP_KIND(is_signed)
CU2CPP_KIND(is_unsigned)
CU2CPP_TRAIT(is_trivial)
CU2CPP_TRAIT(has_virtual_destructor)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, default_constructible)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, copy_constructible)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, move_constructible)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, copy_assignable)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, move_assignable)
CU2CPP_WITH_VARIANTS(CU2CPP_TRAIT, destructible)
CU2CPP_WITH_VARIANTS(CU2CPP_RELATION, assignable)
CU2CPP_WITH_VARIANTS(CU2CPP_CALL_TRAIT, constructible)
CU2CPP_RELATION(is_same)
CU2CPP_RELATION(is_base_of)
CU2CPP_RELATION(is_convertible)
CU2CPP_MEASURE(alignment_of)
CU2CPP_MEASURE(rank)
#if __cplusplus >= 201703L
CU2CPP_TRAIT(is_aggregate)
CU2CPP_TRAIT(has_unique_object_representations)
CU2CPP_TRAIT(is_swappable)
CU2CPP_TRAIT(is_nothrow_swappable)
CU2CPP_RELATION(is_swappable_with)
CU2CPP_RELATION(is_nothrow_swappable_with)
CU2CPP_CALL_TRAIT(is_invocable)
CU2CPP_CALL_TRAIT(is_invocable_r)
CU2CPP_CALL_TRAIT(is_nothrow_invocable)
CU2CPP_CALL_TRAIT(is_nothrow_invocable_r)
#endif

#undef CU2CPP_KIND
#undef CU2CPP_TRAIT
#undef CU2CPP_RELATION
#undef CU2CPP_CALL_TRAIT
#undef CU2CPP_MEASURE
#undef CU2CPP_WITH_VARIANTS

template <class T, unsigned Dimension = 0>
struct extent : integral_constant<::std::size_t, ::std::extent<T, Dimension>::value> {};
template <class T, unsigned Dimension = 0>
constexpr ::std::size_t extent_v = extent<T, Dimension>::value;

// These come from later standards, and libcu++ has them under every one.
namespace detail {

template <class T> void convertTo(T) noexcept;
template <class From, class To, class = void> struct ConvertsSafely : is_void<From> {};
template <class From, class To>
struct ConvertsSafely<From, To, decltype(detail::convertTo<To>(declval<From>()))>
    : bool_constant<noexcept(detail::convertTo<To>(declval<From>()))> {};

} // namespace detail

template <class From, class To>
struct is_nothrow_convertible
    : bool_constant<is_convertible_v<From, To> && detail::ConvertsSafely<From, To>::value> {};
template <class From, class To>
constexpr bool is_nothrow_convertible_v = is_nothrow_convertible<From, To>::value;
template <class T> struct is_bounded_array : bool_constant<extent_v<T> != 0> {};
template <class T> constexpr bool is_bounded_array_v = is_bounded_array<T>::value;
template <class T> struct is_unbounded_array : bool_constant<is_array_v<T> && extent_v<T> == 0> {};
template <class T> constexpr bool is_unbounded_array_v = is_unbounded_array<T>::value;
template <class T>
struct is_scoped_enum : bool_constant<is_enum_v<T> && !is_convertible_v<T, int>> {};
template <class T> constexpr bool is_scoped_enum_v = is_scoped_enum<T>::value;

template <class...> struct conjunction : true_type {};
template <class First, class... Rest>
struct conjunction<First, Rest...>
    : conditional_t<sizeof...(Rest) != 0 && First::value, conjunction<Rest...>, First> {};
template <class...> struct disjunction : false_type {};
template <class First, class... Rest>
struct disjunction<First, Rest...>
    : conditional_t<sizeof...(Rest) != 0 && !First::value, disjunction<Rest...>, First> {};
template <class Trait> struct negation : bool_constant<!Trait::value> {};
template <class... Traits> constexpr bool conjunction_v = conjunction<Traits...>::value;
template <class... Traits> constexpr bool disjunction_v = disjunction<Traits...>::value;
template <class Trait> constexpr bool negation_v = negation<Trait>::value;

// A program may specialise common_type for two types, and the other forms must find that.
template <class... T> struct common_type : ::std::common_type<T...> {};
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class A, class B>
struct common_type<A, B>
    : conditional_t<is_same_v<A, decay_t<A>> && is_same_v<B, decay_t<B>>, ::std::common_type<A, B>,
                    common_type<decay_t<A>, decay_t<B>>> {};

namespace detail {

template <class Void, class A, class B, class... Rest> struct CommonOfMany {};
template <class A, class B, class... Rest>
struct CommonOfMany<decltype(void(sizeof(common_type_t<A, B> *))), A, B, Rest...>
    : common_type<common_type_t<A, B>, Rest...> {};

} // namespace detail

template <class A, class B, class C, class... Rest>
struct common_type<A, B, C, Rest...> : detail::CommonOfMany<void, A, B, C, Rest...> {};

#if __cplusplus < 202002L
template <class T> using remove_cvref = remove_cv<remove_reference_t<T>>;
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;
template <class T> struct type_identity {
  using type = T;
};
template <class T> using type_identity_t = typename type_identity<T>::type;
__host__ __device__ constexpr bool is_constant_evaluated() noexcept {
  return __builtin_is_constant_evaluated();
}
#endif

} // namespace std
} // namespace cuda
