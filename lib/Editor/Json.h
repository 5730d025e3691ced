// What the editor protocols and SARIF share: JSON and columns.
#pragma once

#include "Rules/Message.h"

#include "llvm/Support/JSON.h"

#include <string>

namespace cu2cpp {

/// llvm::json::parse, but it refuses nesting that would overflow the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// A JSON string; bytes that are not UTF-8 are replaced.
llvm::json::Value jsonText(const std::string &text);

using MemberNames = std::initializer_list<llvm::StringRef>;

/// The member at the end of a chain of names. If one is missing, or the member is of another type,
/// these give null, an empty text, 0 or false.
const llvm::json::Value *memberAt(const llvm::json::Value &value, MemberNames names);
std::string textAt(const llvm::json::Value &value, MemberNames names);
int64_t numberAt(const llvm::json::Value &value, MemberNames names);
const llvm::json::Array *arrayAt(const llvm::json::Value &value, MemberNames names);
bool isTrueAt(const llvm::json::Value &value, MemberNames names);

/// How many UTF-16 code units precede the byte at `column` in the place's line.
unsigned utf16Offset(const Place &place, unsigned column);

} // namespace cu2cpp
