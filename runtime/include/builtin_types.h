// The vector types and the types of the runtime API, which cuda_runtime_api.h declares.
#pragma once

#include "cuda_runtime_api.h"
