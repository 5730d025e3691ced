// The functions that the headers declare and cu2cpp lacks.
#include "errors/Errors.h"

#include <cuda.h>

using namespace cu2cpp::runtime;

#define CU2CPP_LACKS(name)                                                                         \
  cudaError_t name(...) { return report(unsupported(#name)); }
#include <cu2cpp/api/lacking.def>
#undef CU2CPP_LACKS

#define CU2CPP_LACKS(name)                                                                         \
  CUresult name(...) { return static_cast<CUresult>(unsupported(#name)); }
#include <cu2cpp/api/driver_lacking.def>
#undef CU2CPP_LACKS
