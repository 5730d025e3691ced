// The types of the runtime API. They are declared beside the calls that use them.
#pragma once

#include "cuda_runtime_api.h"
