// Gives each device its own memory for the variables whose addresses may leave device code; see
// cu2cpp/own_copy.h.
#pragma once

#include "Emit/DeviceCode.h"
#include "Emit/StaticLocals.h"

namespace cu2cpp {

/// Fills in `context.ownCopies` and `locals`. Returns the registrations of the other variables,
/// which must stand at the end of the file. With two sides, no variable can have copies.
std::string planOwnCopies(const Inventory &inventory, bool hasTwoSides, DeviceContext &context,
                          StoredLocals &locals);

} // namespace cu2cpp
