// Macros that specialise functors such as `plus` for floats, so that they follow --ftz.
#pragma once

#include "../library_flushing.h"

#include <type_traits>

/// Calls `define` for each way in which a transparent functor may be given the two types.
#define CU2CPP_EACH_PASSING(define, name, op, A, B)                                                \
  CU2CPP_EACH_RIGHT_PASSING(define, name, op, A, B)                                                \
  CU2CPP_EACH_RIGHT_PASSING(define, name, op, A &, B)                                              \
  CU2CPP_EACH_RIGHT_PASSING(define, name, op, const A &, B)
#define CU2CPP_EACH_RIGHT_PASSING(define, name, op, A, B)                                          \
  define(name, op, A, B) define(name, op, A, B &) define(name, op, A, const B &)

#define CU2CPP_FLUSH_TRANSPARENT(name, op, A, B)                                                   \
  template <>                                                                                      \
  constexpr auto name::operator()<A, B>(std::add_rvalue_reference_t<A> a,                          \
                                        std::add_rvalue_reference_t<B> b) const noexcept           \
      -> decltype(a op b) {                                                                        \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }
#define CU2CPP_FLUSH_FUNCTOR(Result, name, op)                                                     \
  template <> constexpr Result name<float>::operator()(const float &a, const float &b) const {     \
    return CU2CPP_FLUSHING(a, op, b);                                                              \
  }                                                                                                \
  CU2CPP_EACH_FLOAT_PAIRING(CU2CPP_EACH_PASSING, CU2CPP_FLUSH_TRANSPARENT, name<void>, op)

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
