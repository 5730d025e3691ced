// Makes Thrust 1's functors, and so its placeholders, follow --ftz wherever they run.
#pragma once

#include_next <thrust/functional.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../cu2cpp/standard_flushing.h"

THRUST_NAMESPACE_BEGIN

CU2CPP_FLUSH_FUNCTORS

template <> constexpr float square<float>::operator()(const float &x) const {
  return CU2CPP_FLUSHING(x, *, x);
}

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
