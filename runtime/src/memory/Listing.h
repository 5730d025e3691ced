// What a checker that is loaded late must take over.
#pragma once

#include "memory/Allocations.h"

#include <vector>

namespace cu2cpp::runtime {

/// All that is allocated or adopted now.
std::vector<Allocation> listAllocations();

} // namespace cu2cpp::runtime
