// Keeps the user's macros away from text that we write.
#pragma once

#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cu2cpp {

/// For whole lines in which all macros have been expanded, so that none may touch them again.
std::string shieldFromMacros(const std::string &text, const clang::Preprocessor &preprocessor);

/// The same for just the names that start with `cu2cpp::`, in text that may hold the user's too.
std::string shieldOurNames(std::string text, const clang::Preprocessor &preprocessor);

} // namespace cu2cpp
