// The types of device code.
#pragma once

#include "cuda_runtime_api.h"
