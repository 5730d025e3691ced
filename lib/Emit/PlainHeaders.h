// Finds the headers that the readable form can go on including.
#pragma once

#include "Emit/Rewrite.h"
#include "Emit/Views.h"

namespace cu2cpp {

/// The headers whose #include means the same as their text in its place, since translation has
/// changed nothing in them or in what they include. Call it once all edits are made.
std::set<clang::FileID> findPlainHeaders(View view, const Rewrite &edits);

} // namespace cu2cpp
