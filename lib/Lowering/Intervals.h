// Proves that index arithmetic does not wrap, by conditions that a launch can test.
#pragma once

#include "Lowering/Plan.h"

#include <map>

namespace cu2cpp::plan {

using Constants = std::map<const Variable *, const Expr *>;

/// Conditions under which `value` equals its mathematical value, in every thread. Nothing if it
/// depends on more than built-ins and parameters, or is likely to wrap in an ordinary launch.
std::optional<Requirements> fitsAtLaunch(const Expr &value, const Constants &constants);

/// The same, and the value is not negative.
std::optional<Requirements> naturalAtLaunch(const Expr &value, const Constants &constants);

} // namespace cu2cpp::plan
