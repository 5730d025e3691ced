// How the functions that checked code calls reach the running grid's checker.
#pragma once

#include "checking/GridChecker.h"
#include "checking/Inside.h"

/// Must be expanded in the function that checked code calls.
#define CALLER Caller::of(__builtin_frame_address(0))

namespace cu2cpp::runtime::checker {

/// The checking::AtomicTrait bits in force. No fiber switch comes while any is.
inline __attribute__((tls_model("initial-exec"))) __thread unsigned atomicTraits;

/// The checker of the grid whose thread is running the program's code, if one is.
inline GridChecker *runningGridChecker() {
  return runningThread != nullptr && !Inside::now ? GridChecker::active : nullptr;
}

/// Calls a method of that checker, if there is one.
template <auto Method, class... Arguments> void tellRunningGrid(Arguments... arguments) {
  if (GridChecker *grid = runningGridChecker()) {
    const Inside inside;
    (grid->*Method)(arguments...);
  }
}

inline uintptr_t addressOf(const volatile void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

} // namespace cu2cpp::runtime::checker
