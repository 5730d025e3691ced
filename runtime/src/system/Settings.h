// Reads the runtime's own environment variables. A bad value ends the program with a message, since
// the program may well check no status.
#pragma once

#include <optional>
#include <string>

namespace cu2cpp::runtime {

/// A whole number from `least` to `most`, with nothing around it.
std::optional<int> parseNumber(const char *text, int least, int most);

/// Nothing if the variable is unset or empty.
std::optional<int> numberSetting(const char *name, int least, int most);

/// Whether a variable that may be 0 or 1 is 1.
inline bool flagSetting(const char *name) { return numberSetting(name, 0, 1) == 1; }

/// `complaint` completes the sentence "NAME is 'VALUE', but ...".
[[noreturn]] void rejectSetting(const char *name, const std::string &complaint);

} // namespace cu2cpp::runtime
