// Splits and joins the text of command lines. No shell ever sees it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp::driver {

using Words = std::vector<std::string>;

inline void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

template <class Range> bool isOneOf(std::string_view word, const Range &choices) {
  return std::ranges::find(choices, word) != std::ranges::end(choices);
}

template <class Range> bool startsWithOneOf(std::string_view word, const Range &prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

/// Splits at white space, removing quotes and backslashes as a shell does but expanding nothing.
/// Throws UsageError if a quote is left open.
Words splitWords(std::string_view text);

/// Splits one of nvcc's lists at its commas, dropping empty items. A comma in double quotes or in
/// brackets does not split, and `\,` stands for a comma.
Words splitList(std::string_view text);

/// A line for people and CMake to read, which splitWords turns back into `words`.
std::string joinWords(const Words &words);

} // namespace cu2cpp::driver
