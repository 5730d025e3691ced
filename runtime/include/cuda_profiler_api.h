// There is no profiler to start or stop: both calls succeed and do nothing.
#pragma once

#include "cuda_runtime_api.h"

CU2CPP_BEGIN_C_API
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
CU2CPP_END_C_API
