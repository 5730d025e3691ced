// Turns messages into SARIF's results, for code scanning.
#pragma once

#include "Rules/Message.h"

#include <span>
#include <string>

namespace cu2cpp {

/// Files under the current folder get relative names, which scanners match with a repository's.
std::string formatSarif(std::span<const Message> messages, const std::string &toolVersion);

} // namespace cu2cpp
