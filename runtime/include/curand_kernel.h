// cuRAND's device API: generators whose state a thread keeps. It needs no library but the runtime.
#pragma once

#include "cu2cpp/random/distributions.h"
#include "cu2cpp/random/generators.h"
#include "curand.h"
