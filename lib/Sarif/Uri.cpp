// File names as URIs, for SARIF and for editors.
#include "Sarif/Uri.h"

namespace cu2cpp::sarif {

std::string uriOf(std::string_view path) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path)
    if (kPlain.find(char(byte)) != std::string_view::npos)
      uri += char(byte);
    else
      uri += {'%', kDigits[byte / 16], kDigits[byte % 16]};
  return uri;
}

} // namespace cu2cpp::sarif
