// What the editor protocols and SARIF share: JSON, file URIs and columns.
#include "Editor/Json.h"

#include "llvm/ADT/StringExtras.h"

namespace cu2cpp {
namespace {

constexpr int kMaxJsonDepth = 256;

bool isTooDeep(llvm::StringRef text) {
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxJsonDepth; ++i) {
    if (text[i] == '"')
      inString = !inString;
    else if (inString)
      i += text[i] == '\\';
    else
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
  }
  return depth > kMaxJsonDepth;
}

} // namespace

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  if (isTooDeep(text))
    return llvm::createStringError(std::errc::invalid_argument, "it is nested too deeply");
  return llvm::json::parse(text);
}

llvm::json::Value jsonText(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

std::string uriOf(const std::string &path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path)
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

std::string pathOf(llvm::StringRef uri) {
  if (!uri.consume_front("file://"))
    return "";
  std::string path;
  for (uri = uri.substr(uri.find('/')); !uri.empty();) {
    uint8_t byte = uri.front();
    const bool isEscape =
        byte == '%' && uri.size() >= 3 && llvm::tryGetHexFromNibbles(uri[1], uri[2], byte);
    path += static_cast<char>(byte);
    uri = uri.drop_front(isEscape ? 3 : 1);
  }
  return path;
}

unsigned utf16Offset(const Place &place, unsigned column) {
  unsigned units = 0;
  for (size_t i = 0; i + 1 < column; ++i) {
    const unsigned char byte = i < place.lineText.size() ? place.lineText[i] : ' ';
    units += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
  }
  return units;
}

} // namespace cu2cpp
