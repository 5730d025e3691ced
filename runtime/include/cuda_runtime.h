// Everything that a .cu file may use without including it. In a plain C or C++ file: the runtime
// API and the vector types.
#pragma once

// Programs test this to learn that the API is declared.
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "cu2cpp/api/graph_overloads.h"
#include "cu2cpp/api/launch_overloads.h"
#include "cu2cpp/api/overloads.h"
#endif

#if defined(__CUDACC__) && defined(__cplusplus)
// nvcc makes all of these available, and programs rely on it.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#include "cu2cpp/cooperation.h"
#include "cu2cpp/kernel.h"
#include "cu2cpp/texture/references.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#endif
