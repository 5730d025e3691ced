// What this name stood for is part of cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
