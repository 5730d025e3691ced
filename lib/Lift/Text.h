// Small pieces of the output's text.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include <string>

namespace cu2cpp {

/// A C++ string literal that holds `text`. It is an object because a call of a function with a
/// std::string would find std::quoted too, and prefer that.
inline constexpr struct Quoter {
  std::string operator()(llvm::StringRef text) const;
} quoted;

/// `#line` for the line that `location` is expanded on, with a line break before and after. It
/// bears a mark that only tidyLineDirectives() takes off.
std::string lineDirective(const clang::SourceManager &sources, clang::SourceLocation location);

/// Drops those of our directives that say nothing new, and the file name where it stays the same.
std::string tidyLineDirectives(llvm::StringRef text);

/// Drops all of our directives.
std::string withoutLineDirectives(llvm::StringRef text);

/// The `//` comments just above the line of `location`, and at its end; each ends in a line break.
std::string commentsAt(const clang::SourceManager &sources, clang::SourceLocation location);

} // namespace cu2cpp
