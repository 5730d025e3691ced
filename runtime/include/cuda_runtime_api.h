// The runtime API, for C and C++.
#pragma once

// Programs test these to learn that the API is declared.
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include "cu2cpp/api/copy.h"
#include "cu2cpp/api/device.h"
#include "cu2cpp/api/graph.h"
#include "cu2cpp/api/lacking.h"
#include "cu2cpp/api/launch.h"
#include "cu2cpp/api/memory.h"
#include "cu2cpp/api/stream.h"
#include "cu2cpp/api/texture.h"
#include "library_types.h"
