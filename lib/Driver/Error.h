// How the driver gives up.
#pragma once

#include <stdexcept>

namespace cu2cpp::driver {

/// The command line is wrong, or asks for something that we do not support: exit status 2.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A file or a tool is missing or unusable: exit status 1.
struct BuildError : std::runtime_error {
  using runtime_error::runtime_error;
};

} // namespace cu2cpp::driver
