// The runtime calls that device code may make, which cuda_runtime_api.h declares.
#pragma once

#include "cuda_runtime_api.h"
