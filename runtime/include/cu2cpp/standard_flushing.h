// Makes the standard library's functors, which are cuda::std's too, follow --ftz wherever they run.
// It must come before their first use. Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#ifdef CU2CPP_FLUSH_IN_LIBRARIES
#include "flushing/functors.h"

// <functional> declares many further names, which the program may use itself.
#include <bits/stl_function.h>
#if __cplusplus > 201703L
#include <bits/ranges_cmp.h>
#endif

namespace std {

CU2CPP_FLUSH_FUNCTORS

#if __cplusplus > 201703L // The other comparisons of ranges, and so its algorithms, use these two.
CU2CPP_EACH_PASSING(CU2CPP_FLUSH_TRANSPARENT, ranges::less, <, float, float)
CU2CPP_EACH_PASSING(CU2CPP_FLUSH_TRANSPARENT, ranges::equal_to, ==, float, float)
#endif

} // namespace std
#endif

#include "restore_macros.inc"
