// NVTX with the runtime API, whose streams and events it can name.
#pragma once

#include "../cuda_runtime_api.h"
#include "nvToolsExt.h"
