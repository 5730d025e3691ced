// The families of rules, a file each. All report through the survey.
#pragma once

#include "Rules/Check.h"

namespace cu2cpp {

class Survey;

/// The shared memory that a block may have without asking for more.
constexpr unsigned kMaxSharedBytes = 48 * 1024;

/// How functions, kernels above all, are declared.
void checkFunctions(const Survey &survey);

/// Where host code creates lambdas for the device, and what they capture, in the host's view.
void checkExtendedLambdas(const Survey &survey);

/// Intrinsics that are newer than this __CUDA_ARCH__, in the device's view.
void checkArchitecture(const Survey &survey, int arch);

/// Where variables are declared, how they start, who touches them and how large they are.
void checkVariables(const Survey &survey, Side side);

/// Calls across the sides, what device code cannot do, and the classic rules.
void checkCalls(const Survey &survey, Side side, const RuleOptions &options);

/// Barriers under thread-dependent conditions, in the device's view.
void checkBarriers(const Survey &survey);

/// Formats of printf that do not fit their arguments, in the device's view.
void checkFormats(const Survey &survey);

/// Launches and memory calls whose arguments are plainly wrong, in the host's view.
void checkHostArguments(const Survey &survey);

} // namespace cu2cpp
