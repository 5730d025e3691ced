// Lets Thrust 1's tuples be taken apart as later ones are: by a structured binding or
// cuda::std::get.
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
#endif
