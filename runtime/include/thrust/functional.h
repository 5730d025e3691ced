// Makes Thrust 1's functors, and so its placeholders, follow --ftz wherever they run.
#pragma once

#include_next <thrust/functional.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../cu2cpp/library_flushing.h"

THRUST_NAMESPACE_BEGIN

#define CU2CPP_TRANSPARENT(Result, name, op, A, B)                                                 \
  template <>                                                                                      \
  constexpr Result name<void>::operator()<A, B>(std::add_rvalue_reference_t<A> a,                  \
                                                std::add_rvalue_reference_t<B> b) const noexcept { \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }
#define CU2CPP_EACH_RIGHT(Result, name, op, A)                                                     \
  CU2CPP_TRANSPARENT(Result, name, op, A, float)                                                   \
  CU2CPP_TRANSPARENT(Result, name, op, A, float &)                                                 \
  CU2CPP_TRANSPARENT(Result, name, op, A, const float &)
#define CU2CPP_FUNCTOR(Result, name, op)                                                           \
  template <> constexpr Result name<float>::operator()(const float &a, const float &b) const {     \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }                                                                                                \
  CU2CPP_EACH_RIGHT(Result, name, op, float)                                                       \
  CU2CPP_EACH_RIGHT(Result, name, op, float &)                                                     \
  CU2CPP_EACH_RIGHT(Result, name, op, const float &)

CU2CPP_FUNCTOR(float, plus, +)
CU2CPP_FUNCTOR(float, minus, -)
CU2CPP_FUNCTOR(float, multiplies, *)
CU2CPP_FUNCTOR(float, divides, /)
CU2CPP_FUNCTOR(bool, equal_to, ==)
CU2CPP_FUNCTOR(bool, not_equal_to, !=)
CU2CPP_FUNCTOR(bool, less, <)
CU2CPP_FUNCTOR(bool, less_equal, <=)
CU2CPP_FUNCTOR(bool, greater, >)
CU2CPP_FUNCTOR(bool, greater_equal, >=)

template <> constexpr float square<float>::operator()(const float &x) const {
  return CU2CPP_FLUSHING(x, *, x);
}

#undef CU2CPP_FUNCTOR
#undef CU2CPP_EACH_RIGHT
#undef CU2CPP_TRANSPARENT

THRUST_NAMESPACE_END
#endif
