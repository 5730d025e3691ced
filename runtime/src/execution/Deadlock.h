// Says who waits where when threads can never go on.
#pragma once

#include "execution/Block.h"

#include <string>

namespace cu2cpp::runtime {

/// A diagnostic that starts with `headline`, at the first waiting thread's line, with a note for
/// each place where threads of the block wait.
std::string describeWaits(const Block &block, const Kernel &kernel, const std::string &headline);

} // namespace cu2cpp::runtime
