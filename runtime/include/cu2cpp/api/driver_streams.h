// In a file with a per-thread default stream, sends the driver API's calls to twins that say so.
#pragma once

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(CU2CPP_PARSING)
#define CU2CPP_PRAGMA(text) _Pragma(#text)
#define CU2CPP_STREAM_CALL(name, arity) CU2CPP_PRAGMA(redefine_extname name name##_ptsz)
#include "driver_stream_calls.def"
#undef CU2CPP_STREAM_CALL
#undef CU2CPP_PRAGMA
#endif
