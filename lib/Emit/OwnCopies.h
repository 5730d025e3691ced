// Gives each device its own memory for the variables whose addresses may leave device code; see
// cu2cpp/own_copy.h.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Fills in `context.ownCopies`. Returns the registrations that must stand at the end of the file.
/// With two sides, device code registers nothing, so no variable can have copies.
std::string planOwnCopies(const Inventory &inventory, bool hasTwoSides, DeviceContext &context);

} // namespace cu2cpp
