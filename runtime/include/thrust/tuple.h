// Lets Thrust 1's tuples be taken apart as later ones are: by a structured binding or
// cuda::std::get. Also makes their comparisons follow --ftz.
#pragma once

#include_next <thrust/tuple.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1
#include <tuple>

THRUST_NAMESPACE_BEGIN
namespace detail {
template <class... Ts> class tuple_of_iterator_references;
} // namespace detail

template <int Index, class Head, class Tail>
__host__ __device__ typename tuple_element<Index, detail::cons<Head, Tail>>::type &&
get(detail::cons<Head, Tail> &&elements) {
  return static_cast<typename tuple_element<Index, detail::cons<Head, Tail>>::type &&>(
      thrust::get<Index>(elements));
}
THRUST_NAMESPACE_END

namespace std {

using THRUST_NS_QUALIFIER::get;

#define CU2CPP_THRUST_TUPLE(Tuple)                                                                 \
  template <class... Ts>                                                                           \
  struct tuple_size<THRUST_NS_QUALIFIER::Tuple<Ts...>>                                             \
      : integral_constant<                                                                         \
            size_t, THRUST_NS_QUALIFIER::tuple_size<THRUST_NS_QUALIFIER::tuple<Ts...>>::value> {}; \
  template <size_t Index, class... Ts>                                                             \
  struct tuple_element<Index, THRUST_NS_QUALIFIER::Tuple<Ts...>>                                   \
      : THRUST_NS_QUALIFIER::tuple_element<Index, THRUST_NS_QUALIFIER::tuple<Ts...>> {};
CU2CPP_THRUST_TUPLE(tuple)
CU2CPP_THRUST_TUPLE(detail::tuple_of_iterator_references)
#undef CU2CPP_THRUST_TUPLE

} // namespace std

#ifdef CU2CPP_FLUSH_IN_THRUST_TUPLES
#include "../cu2cpp/flushing/comparisons.h"

THRUST_NAMESPACE_BEGIN
namespace detail {

/// The unused places of a tuple have null_type.
template <class T, class Other>
using Compared =
    std::conditional_t<std::is_same<T, null_type>::value, T, cu2cpp::flushing::Compared<T, Other>>;

} // namespace detail

// Thrust's own take a base class, and so give way to these.
#define CU2CPP_COMPARE(op)                                                                         \
  template <class... A, class... B,                                                                \
            cu2cpp::flushing::IfAnyFlushed<cu2cpp::flushing::Member<A, B>...> = 0>                 \
  bool operator op(const tuple<A...> &a, const tuple<B...> &b) {                                   \
    return tuple<detail::Compared<A, B>...>(a) op tuple<detail::Compared<B, A>...>(b);             \
  }
CU2CPP_EACH_COMPARISON(CU2CPP_COMPARE)
#undef CU2CPP_COMPARE
THRUST_NAMESPACE_END
#endif
#endif
