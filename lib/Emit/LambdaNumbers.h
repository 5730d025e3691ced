// The two sides match a kernel by its name, and a lambda's name holds its number among the lambdas
// of its function that have the same parameters. So both sides must count to the same number.
#pragma once

#include "Emit/Views.h"

namespace cu2cpp {

/// For a lambda, the empty ones to put ahead of it, each followed by a comma.
using Placeholders = std::map<TokenRange, std::string>;

struct LambdaPadding {
  Placeholders onHost, onDevice;
};

/// Makes up for the lambdas that only the other side has. Reports a lambda whose instantiations
/// would need different numbers of them.
LambdaPadding alignLambdaNumbers(const ViewPair &views);

} // namespace cu2cpp
