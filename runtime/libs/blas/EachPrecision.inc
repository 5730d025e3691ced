// Includes the file that ROUTINES names once for each precision, inside `extern "C"`. That file
// sees
//   T, Real, W     the API's element type, its real part, and the type that does its arithmetic
//   IS_COMPLEX     0 or 1
//   UPPER, LOWER   the precision's letter
//   JOIN(a, b, c)  the tokens pasted, after they are expanded
//   CHOOSE(s, d, c, z)  the argument for this precision
//   EITHER(real, complex)  likewise

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)
#define UPPER CHOOSE(S, D, C, Z)
#define LOWER CHOOSE(s, d, c, z)
#define EITHER(real, complex) CHOOSE(real, real, complex, complex)
#define IS_COMPLEX EITHER(0, 1)
#define BEGIN_PRECISION                                                                            \
  namespace JOIN(precision_, LOWER, ) {                                                            \
  using T = CHOOSE(float, double, cuComplex, cuDoubleComplex);                                     \
  using Real = CHOOSE(float, double, float, double);                                               \
  using W = cu2cpp::Value<T>;                                                                      \
  extern "C" {
#define END_PRECISION                                                                              \
  }                                                                                                \
  }

// g++ does not give a definition the visibility of a declaration in another namespace.
#pragma GCC visibility push(default)

#define CHOOSE(s, d, c, z) s
BEGIN_PRECISION
#include ROUTINES
END_PRECISION
#undef CHOOSE

#define CHOOSE(s, d, c, z) d
BEGIN_PRECISION
#include ROUTINES
END_PRECISION
#undef CHOOSE

#define CHOOSE(s, d, c, z) c
BEGIN_PRECISION
#include ROUTINES
END_PRECISION
#undef CHOOSE

#define CHOOSE(s, d, c, z) z
BEGIN_PRECISION
#include ROUTINES
END_PRECISION
#undef CHOOSE

#pragma GCC visibility pop
