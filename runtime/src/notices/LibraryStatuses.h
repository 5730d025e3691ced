// The names of the statuses with which the libraries fail.
#pragma once

#include <string>
#include <string_view>

namespace cu2cpp::runtime {

/// The name of what `call` has returned, or else its number.
std::string libraryStatusName(std::string_view call, int status);

} // namespace cu2cpp::runtime
