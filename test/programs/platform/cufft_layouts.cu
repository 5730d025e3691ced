// flags: -lcufft
// Transforms of each rank and type: packed, in place and strided, with prime lengths too.
#include "library_test.h"

#include <cufft.h>

int main() {
  cufftHandle plan;
  float *in = mixed<float>(4000, 1), *out = mixed<float>(4000, 2);
  const auto pairs = [](float *values) { return (cufftComplex *)values; };

  for (const int length : {1, 7, 97, 360}) {
    cufftPlan1d(&plan, length, CUFFT_C2C, 2);
    show("1D", cufftExecC2C(plan, pairs(in), pairs(out), CUFFT_INVERSE), out + 4 * length - 4, 4);
    cufftDestroy(plan);
  }
  cufftPlan3d(&plan, 3, 4, 5, CUFFT_C2C);
  show("3D", cufftExecC2C(plan, pairs(in), pairs(out), CUFFT_FORWARD), out + 70, 8);
  cufftDestroy(plan);

  for (const int columns : {6, 7}) {
    float *data = mixed<float>(5 * 8, 3);
    cufftPlan2d(&plan, 5, columns, CUFFT_R2C);
    show("real", cufftExecR2C(plan, data, pairs(out)), out + 18, 8);
    show("real, in place", cufftExecR2C(plan, data, pairs(data)), data + 18, 8);
    cufftDestroy(plan);
    cufftPlan2d(&plan, 5, columns, CUFFT_C2R);
    show("and back", cufftExecC2R(plan, pairs(out), out + 100), out + 107, 8);
    show("and back, in place", cufftExecC2R(plan, pairs(data), data), data + 8, columns);
    cufftDestroy(plan);
  }

  int n[] = {3, 4}, inEmbedding[] = {3, 6}, outEmbedding[] = {4, 3};
  double *real = mixed<double>(200, 4), *spectrum = mixed<double>(200, 5);
  cufftPlanMany(&plan, 2, n, inEmbedding, 2, 50, outEmbedding, 3, 1, CUFFT_D2Z, 2);
  show("strided", cufftExecD2Z(plan, real, (cufftDoubleComplex *)spectrum), spectrum + 24, 18);

  STATUS(cufftDestroy(plan));
  STATUS(cufftDestroy(plan));
  size_t bytes;
  STATUS(cufftEstimate2d(8, 6, CUFFT_R2C, &bytes));
  STATUS(cufftEstimate1d(0, CUFFT_C2C, 1, &bytes));
  STATUS(cufftGetSize1d(plan, 8, CUFFT_C2C, 1, &bytes));
  STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
  STATUS(cufftPlan1d(&plan, 8, cufftType(1), 1));
  STATUS(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
}
