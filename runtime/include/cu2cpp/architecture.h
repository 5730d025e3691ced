// Tells the runtime which GPU a file was built for, so that devices report that capability.
#pragma once

#include "qualifiers.h"

namespace cu2cpp {
inline namespace v1 {

/// Takes a value of __CUDA_ARCH__. Weak, since a .cu file with only host code needs no runtime.
CU2CPP_API __attribute__((weak)) void registerArchitecture(int arch);

#if defined(__CUDA_ARCH_LIST__) && !defined(CU2CPP_PARSING)
// Ahead of the program's own static constructors, which may ask. Of a list, the last is the newest.
__attribute__((constructor(101))) static void registerThisArchitecture() {
  const int list[] = {__CUDA_ARCH_LIST__};
  if (registerArchitecture)
    registerArchitecture(list[sizeof list / sizeof *list - 1]);
}
#endif

} // namespace v1
} // namespace cu2cpp
