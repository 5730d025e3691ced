// The sizes of work areas, asked before a plan is made. Making one checks the arguments.
#include "Plans.h"

using cu2cpp::fft::checkHandle;

namespace {

template <class... Arguments>
cufftResult estimate(cufftResult (*make)(cufftHandle, Arguments...), Arguments... arguments) {
  cufftHandle plan = 0;
  cufftCreate(&plan);
  const cufftResult result = make(plan, arguments...);
  cufftDestroy(plan);
  return result;
}

} // namespace

#define UNPACK(...) __VA_ARGS__
#define DEFINE_SIZES(shape, parameters, ...)                                                       \
  cufftResult cufftEstimate##shape(UNPACK parameters, size_t *workBytes) {                         \
    return workBytes ? estimate(cufftMakePlan##shape, __VA_ARGS__, workBytes)                      \
                     : CUFFT_INVALID_VALUE;                                                        \
  }                                                                                                \
  cufftResult cufftGetSize##shape(cufftHandle plan, UNPACK parameters, size_t *workBytes) {        \
    const cufftResult result = checkHandle(plan);                                                  \
    return result != CUFFT_SUCCESS ? result : cufftEstimate##shape(__VA_ARGS__, workBytes);        \
  }

DEFINE_SIZES(1d, (int nx, cufftType type, int batch), nx, type, batch)
DEFINE_SIZES(2d, (int nx, int ny, cufftType type), nx, ny, type)
DEFINE_SIZES(3d, (int nx, int ny, int nz, cufftType type), nx, ny, nz, type)
DEFINE_SIZES(Many, (CU2CPP_FFT_LAYOUT(int)), rank, n, inembed, istride, idist, onembed, ostride,
             odist, type, batch)
