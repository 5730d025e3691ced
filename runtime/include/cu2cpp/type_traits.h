// The type traits of cuda::std, which libraries overload and specialise beside those of std. Each
// answers as std's does, but with a constant of cuda::std. The rest only name types, and are std's.
#pragma once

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
CU2CPP_TRAIT(is_integral)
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
CU2CPP_TRAIT(is_fundamental)
CU2CPP_TRAIT(is_arithmetic)
CU2CPP_TRAIT(is_scalar)
CU2CPP_TRAIT(is_object)
CU2CPP_TRAIT(is_compound)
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
CU2CPP_TRAIT(is_signed)
CU2CPP_TRAIT(is_unsigned)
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
#if __cplusplus >= 202002L
CU2CPP_TRAIT(is_bounded_array)
CU2CPP_TRAIT(is_unbounded_array)
CU2CPP_RELATION(is_nothrow_convertible)
#endif

#undef CU2CPP_TRAIT
#undef CU2CPP_RELATION
#undef CU2CPP_CALL_TRAIT
#undef CU2CPP_MEASURE
#undef CU2CPP_WITH_VARIANTS

template <class T, unsigned Dimension = 0>
struct extent : integral_constant<::std::size_t, ::std::extent<T, Dimension>::value> {};
template <class T, unsigned Dimension = 0>
constexpr ::std::size_t extent_v = extent<T, Dimension>::value;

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
#endif

} // namespace std
} // namespace cuda
