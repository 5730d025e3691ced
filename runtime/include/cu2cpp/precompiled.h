// What cu2cc includes after a precompiled header: the parts of our own headers that depend on how
// one file is compiled, and that were therefore left out.
#pragma once

#undef CU2CPP_PRECOMPILING

#include "sides.h"

#ifdef CU2CPP_NO_LOWERED_FORMS
#undef CU2CPP_LOWERED
#define CU2CPP_LOWERED(version) 0
#endif
