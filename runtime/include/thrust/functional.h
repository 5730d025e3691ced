// Makes Thrust 1's functors, and so its placeholders, follow --ftz wherever they run.
#pragma once

#include_next <thrust/functional.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../cu2cpp/flushing/functors.h"

THRUST_NAMESPACE_BEGIN

CU2CPP_FLUSH_FUNCTORS

template <> constexpr float square<float>::operator()(const float &x) const {
  return CU2CPP_FLUSHING(x, *, x);
}

#define CU2CPP_TRANSPARENT_EXTREME(name, takesLess, A, B)                                          \
  template <>                                                                                      \
  constexpr auto name<void>::operator()<A, B>(std::add_rvalue_reference_t<A> a,                    \
                                              std::add_rvalue_reference_t<B> b) const noexcept     \
      -> decltype(true ? std::declval<A>() : std::declval<B>()) {                                  \
    return CU2CPP_FLUSHING(a, <, b) == takesLess ? static_cast<decltype(a)>(a)                     \
                                                 : static_cast<decltype(b)>(b);                    \
  }
#define CU2CPP_EXTREME(name, takesLess)                                                            \
  template <> constexpr float name<float>::operator()(const float &a, const float &b) const {      \
    return CU2CPP_FLUSHING(a, <, b) == takesLess ? a : b;                                          \
  }                                                                                                \
  CU2CPP_EACH_PASSING(CU2CPP_TRANSPARENT_EXTREME, name, takesLess, float, float)
CU2CPP_EXTREME(minimum, true)
CU2CPP_EXTREME(maximum, false)
#undef CU2CPP_EXTREME
#undef CU2CPP_TRANSPARENT_EXTREME

#define CU2CPP_UPDATE_BY(name, op, B)                                                              \
  template <>                                                                                      \
  constexpr float &detail::functional::name::operator()<float &, B>(                               \
      float &a, std::add_rvalue_reference_t<B> b) const noexcept {                                 \
    return a = CU2CPP_FLUSHING(a, op, b);                                                          \
  }
#define CU2CPP_UPDATE(name, op)                                                                    \
  CU2CPP_UPDATE_BY(name, op, float)                                                                \
  CU2CPP_UPDATE_BY(name, op, float &)                                                              \
  CU2CPP_UPDATE_BY(name, op, const float &)
CU2CPP_UPDATE(plus_equal, +)
CU2CPP_UPDATE(minus_equal, -)
CU2CPP_UPDATE(multiplies_equal, *)
CU2CPP_UPDATE(divides_equal, /)
#undef CU2CPP_UPDATE
#undef CU2CPP_UPDATE_BY

THRUST_NAMESPACE_END
#endif
