// The edits that open classes to lowered code.
#pragma once

#include "Emit/Rewrite.h"
#include "Emit/Views.h"
#include "Lift/Access.h"

namespace cu2cpp {

void openClasses(const OpenedClasses &opened, View view, Rewrite &edits);

} // namespace cu2cpp
