// Makes the standard library's functors, which are cuda::std's too, follow --ftz wherever they run.
// It must come before their first use. Part of the stable interface, as abi.h is.
#pragma once

#include "library_flushing.h"

#include <functional>

#define CU2CPP_FLUSH_TRANSPARENT(Result, name, op, A, B)                                           \
  template <>                                                                                      \
  constexpr Result name<void>::operator()<A, B>(std::add_rvalue_reference_t<A> a,                  \
                                                std::add_rvalue_reference_t<B> b) const noexcept { \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }
#define CU2CPP_FLUSH_EACH_RIGHT(Result, name, op, A)                                               \
  CU2CPP_FLUSH_TRANSPARENT(Result, name, op, A, float)                                             \
  CU2CPP_FLUSH_TRANSPARENT(Result, name, op, A, float &)                                           \
  CU2CPP_FLUSH_TRANSPARENT(Result, name, op, A, const float &)
#define CU2CPP_FLUSH_FUNCTOR(Result, name, op)                                                     \
  template <> constexpr Result name<float>::operator()(const float &a, const float &b) const {     \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }                                                                                                \
  CU2CPP_FLUSH_EACH_RIGHT(Result, name, op, float)                                                 \
  CU2CPP_FLUSH_EACH_RIGHT(Result, name, op, float &)                                               \
  CU2CPP_FLUSH_EACH_RIGHT(Result, name, op, const float &)

/// For the inside of a namespace that has functors of the standard's names.
#define CU2CPP_FLUSH_FUNCTORS                                                                      \
  CU2CPP_FLUSH_FUNCTOR(float, plus, +)                                                             \
  CU2CPP_FLUSH_FUNCTOR(float, minus, -)                                                            \
  CU2CPP_FLUSH_FUNCTOR(float, multiplies, *)                                                       \
  CU2CPP_FLUSH_FUNCTOR(float, divides, /)                                                          \
  CU2CPP_FLUSH_FUNCTOR(bool, equal_to, ==)                                                         \
  CU2CPP_FLUSH_FUNCTOR(bool, not_equal_to, !=)                                                     \
  CU2CPP_FLUSH_FUNCTOR(bool, less, <)                                                              \
  CU2CPP_FLUSH_FUNCTOR(bool, less_equal, <=)                                                       \
  CU2CPP_FLUSH_FUNCTOR(bool, greater, >)                                                           \
  CU2CPP_FLUSH_FUNCTOR(bool, greater_equal, >=)

#ifdef CU2CPP_FLUSH_IN_LIBRARIES
namespace std {
CU2CPP_FLUSH_FUNCTORS
} // namespace std
#endif
