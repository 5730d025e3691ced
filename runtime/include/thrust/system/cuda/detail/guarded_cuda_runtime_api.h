// The runtime API, for Thrust. The file that this one hides would undefine our qualifiers.
#pragma once

#include <cuda_runtime_api.h>
