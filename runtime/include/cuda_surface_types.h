// A part of the texture and surface API, all of which cuda_runtime.h declares.
#pragma once

#include "cuda_runtime.h"
