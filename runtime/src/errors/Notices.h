// What the runtime says on stderr, unasked, about a program's likely mistakes.
#pragma once

#include <cu2cpp/abi.h>

#include <string>
#include <string_view>

namespace cu2cpp::runtime {

/// Whether CU2CPP_QUIET forbids all of it.
bool isQuiet();

/// True the first time that it is asked about this diagnostic at this line.
bool isFirstAt(Site site, std::string_view name);

/// One line: `FILE:LINE: severity: message [name]`.
std::string diagnostic(Site site, std::string_view severity, std::string_view message,
                       std::string_view name);

/// Writes to stderr in one piece. Safe in a signal handler.
void say(std::string_view text);

CU2CPP_API std::string toString(Site site);
CU2CPP_API std::string toString(uint3 index);

} // namespace cu2cpp::runtime
