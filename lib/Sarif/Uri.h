// File names as URIs, for SARIF and for editors.
#pragma once

#include <string>
#include <string_view>

namespace cu2cpp::sarif {

/// A file: URI for an absolute path, and a relative reference for a relative one.
std::string uriOf(std::string_view path);

} // namespace cu2cpp::sarif
