// Checks a parsed program against CUDA's rules.
#pragma once

#include "Frontend/Parse.h"

namespace cu2cpp {

struct RuleOptions {
  /// --rules=classic: also no device recursion, device function addresses or device launches.
  bool classic = true;
  /// --expt-relaxed-constexpr: either side may call the other's constexpr functions.
  bool relaxedConstexpr = false;
};

/// Reports to the program's diagnostics. Neither view may be null; they may have errors.
void checkRules(const Program &program, const RuleOptions &options);

} // namespace cu2cpp
