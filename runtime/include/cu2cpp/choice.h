// How a kernel's `choose` tells the runtime what became of its lowered form. Part of the stable
// interface, as abi.h is.
#pragma once

#include "qualifiers.h"

namespace cu2cpp {
inline namespace v1 {

enum class LoweredChoice : unsigned {
  None,    ///< The kernel has no lowered form.
  Refused, ///< It has one, but the launch fails its tests.
  Fast,    ///< The first or only one runs.
  General, ///< A slower one runs, since the launch fails the tests of the first.
};

/// Call only from Kernel::choose. The last call counts, and with no call the choice is None.
CU2CPP_API void noteChoice(LoweredChoice choice);

/// Call only from Kernel::choose, if the form that it returns calls spin() or gridBarrier(). Its
/// blocks then start in order, and each gets a stack of its own.
CU2CPP_API void noteWaits();

} // namespace v1
} // namespace cu2cpp
