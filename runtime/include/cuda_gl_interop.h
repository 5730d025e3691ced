// There is no OpenGL interoperability. This lets a program that includes the header and calls
// nothing from it build; a call is an error that names the function.
#pragma once

#include "cuda_runtime_api.h"
