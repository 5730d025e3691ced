// Compares a macro from the compiler's command line with the one that a file was translated with.
// Part of the stable interface, as abi.h is.
#pragma once

#define CU2CPP_QUOTE(...) #__VA_ARGS__
#define CU2CPP_SPELT_AS(macro, text) (__builtin_strcmp(CU2CPP_QUOTE(macro), text) == 0)
