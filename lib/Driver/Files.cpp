// Reads and writes the small text files that the driver handles itself.
#include "Driver/Files.h"

#include "Driver/Error.h"

#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <unistd.h>

namespace cu2cpp::driver {

void requireReadable(const Path &path) {
  if (access(path.c_str(), R_OK) != 0)
    throw BuildError("cannot read '" + path.string() + "': " + std::strerror(errno));
  if (is_directory(path))
    throw BuildError("cannot read '" + path.string() + "': " + std::strerror(EISDIR));
}

std::string readText(const Path &path) {
  requireReadable(path);
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void writeText(const Path &path, std::string_view text) {
  std::ofstream file;
  if (!path.empty())
    file.open(path);
  if (!((path.empty() ? std::cout : file) << text << std::flush))
    throw BuildError("cannot write '" + path.string() + "': " + std::strerror(errno));
}

} // namespace cu2cpp::driver
