// CUDA's extra math functions inside, at the ends of and outside their domains.
#include <cstdio>

__device__ void show(double value, const char *format) {
  if (value != value) printf(" nan");
  else printf(format, value);
}

#define BOTH(name, ...) \
  printf(#name ":"); \
  for (double x : points) { \
    show(name(__VA_ARGS__), " %.11g"); \
  } \
  printf("\n" #name "f:"); \
  for (float x : points) { \
    show(name##f(__VA_ARGS__), " %.4g"); \
  } \
  printf("\n")

__global__ void evaluate(double one) {
  const double points[] = {0, -0.0 * one, 1e-30, 0.3 * one, 0.5, -0.7, one, -one, 1.5, 2, -9, 40, 1e30, INFINITY * one, -INFINITY * one, NAN * one};
  BOTH(rsqrt, x); BOTH(rcbrt, x); BOTH(sinpi, x); BOTH(cospi, x); BOTH(exp10, x);
  BOTH(erfinv, x); BOTH(erfcinv, x); BOTH(erfcx, x); BOTH(normcdf, x); BOTH(normcdfinv, x);
  BOTH(cyl_bessel_i0, x); BOTH(cyl_bessel_i1, x); BOTH(lgamma, x); BOTH(tgamma, x);
  BOTH(rhypot, x, x); BOTH(norm3d, x, x, NAN); BOTH(rnorm4d, x, 1, 2, x); BOTH(pow, -2, x);
}

int main() {
  evaluate<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
