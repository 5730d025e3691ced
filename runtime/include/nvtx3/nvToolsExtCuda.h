// NVTX with the driver API, whose streams it can name.
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"
