// Output with two sides: the host's view and the device's, each whole, for cu2cc to compile one at
// a time and to link. cu2cpp/sides.h holds what they share at run time.
#pragma once

#include "Emit/Views.h"

#include <string>

namespace cu2cpp {

/// On the device's side, host functions serve only to instantiate kernels. This lets the compiler
/// drop them, with all that they call, before it optimises.
void leaveOutHostCode(View view, Rewrite &edits);

/// Whether g++ and Clang are sure to give the same names to all that the sides share.
bool suitsTwoCompilers(View view);

/// The whole output, from the translation of each view. `notes` are lines of Driver/SidesFormat.h,
/// and `arch` is the __CUDA_ARCH__ that the device's view was read with.
std::string joinSides(const ViewPair &views, const std::string &notes, const std::string &hostText,
                      const std::string &deviceText, std::optional<int> arch);

} // namespace cu2cpp
