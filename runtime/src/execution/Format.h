// Reads the format of a device printf.
#pragma once

namespace cu2cpp::runtime {

/// How many arguments the format takes, which is what printf returns on a GPU.
int countArguments(const char *format);

} // namespace cu2cpp::runtime
