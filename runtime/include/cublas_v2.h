// cuBLAS. Link with -lcublas.
#pragma once

#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas_v2.h cannot be used together with cublas.h, whose functions have the same names"
#endif

#include "cublas_api.h"
