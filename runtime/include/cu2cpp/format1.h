// What lowered.h gives a file of format 1, whose lowered forms may compute wrong results.
#pragma once

#error "this file is in cu2cpp's format 1; run 'cu2cpp --upgrade FILE -o FILE', or translate again"

// A compiler goes on after #error, and would bury it under errors in the lowered forms. It skips
// the arguments of an attribute that it does not know, so each form becomes those.
#pragma GCC diagnostic ignored "-Wattributes"
#define CU2CPP_LOWERED_BEGIN [[cu2cpp::skipped(
#define CU2CPP_LOWERED_END )]];

struct cu2cpp_block;
namespace cu2cpp {
template <unsigned...> struct Shape;
template <class...> using Lowered = NotLowered;
} // namespace cu2cpp
