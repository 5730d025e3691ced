// What the editor protocols and SARIF share: JSON, file URIs and columns.
#pragma once

#include "Rules/Message.h"

#include "llvm/Support/JSON.h"

#include <string>

namespace cu2cpp {

/// llvm::json::parse, but it refuses nesting that would overflow the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// A JSON string; bytes that are not UTF-8 are replaced.
llvm::json::Value jsonText(const std::string &text);

/// A file: URI for an absolute path, and a relative reference for a relative one.
std::string uriOf(const std::string &path);

/// The path in a file: URI; empty for any other.
std::string pathOf(llvm::StringRef uri);

/// How many UTF-16 code units precede the byte at `column` in the place's line.
unsigned utf16Offset(const Place &place, unsigned column);

} // namespace cu2cpp
