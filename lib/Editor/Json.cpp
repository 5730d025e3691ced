// What the editor protocols and SARIF share: JSON and columns.
#include "Editor/Json.h"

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

const llvm::json::Value *memberAt(const llvm::json::Value &value, MemberNames names) {
  const llvm::json::Value *member = &value;
  for (const llvm::StringRef name : names)
    member = member && member->getAsObject() ? member->getAsObject()->get(name) : nullptr;
  return member;
}

std::string textAt(const llvm::json::Value &value, MemberNames names) {
  const llvm::json::Value *member = memberAt(value, names);
  return member ? member->getAsString().value_or("").str() : "";
}

int64_t numberAt(const llvm::json::Value &value, MemberNames names) {
  const llvm::json::Value *member = memberAt(value, names);
  return member ? member->getAsInteger().value_or(0) : 0;
}

const llvm::json::Array *arrayAt(const llvm::json::Value &value, MemberNames names) {
  const llvm::json::Value *member = memberAt(value, names);
  return member ? member->getAsArray() : nullptr;
}

bool isTrueAt(const llvm::json::Value &value, MemberNames names) {
  const llvm::json::Value *member = memberAt(value, names);
  return member && member->getAsBoolean().value_or(false);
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
