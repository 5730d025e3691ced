// The driver API's device, context and memory calls.
#pragma once

#include "cu2cpp/api/common.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
