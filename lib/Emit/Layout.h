// The last step to the readable form: it takes out what only a CUDA compiler needs, and lays out
// the new code as the user lays out theirs.
#pragma once

#include "Emit/Rewrite.h"

namespace cu2cpp {

/// These enclose text that is to be laid out even where its lines are the user's own.
constexpr llvm::StringLiteral kStartOfNew = "/*\3*/", kEndOfNew = "/*\4*/";

/// With no #line, __LINE__ and __FILE__ would change. This writes their values where the source
/// names them itself, and not through a macro. The headers in `included` need no such help.
void spellOutPlaces(const SourceLog &log, const std::set<clang::FileID> &included, Rewrite &edits);

/// Drops our #line directives and CUDA's qualifiers. Then formats the marked text, and each line
/// that is in none of the log's files, by the .clang-format that applies to the main file. Reports
/// an error if that cannot be read.
std::string layOut(const std::string &text, const SourceLog &log);

} // namespace cu2cpp
