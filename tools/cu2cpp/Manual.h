// A command's options as plain data, from which its man page and shell completions are made.
#pragma once

#include <string>
#include <vector>

namespace cu2cpp {

struct ManualOption {
  std::string section;
  std::vector<std::string> names; ///< Each with its dashes.
  /// Empty if it takes none; a placeholder, as in FILE or [=LIST]; or the choices, as in a|b.
  std::string value;
  std::string summary;

  bool needsValue() const { return !value.empty() && !value.starts_with('['); }
};

struct Manual {
  std::string command, version;
  std::string summary; ///< Its first sentence starts with a verb.
  std::vector<ManualOption> options;
};

/// From the table of cu2cc's options.
Manual manualOfCu2cc(const std::string &version);

/// Writes the man page, and the completions for Bash, Zsh and fish, at their usual places under a
/// folder that stands for share/. Throws std::runtime_error if it cannot.
void writeManual(const Manual &manual, const std::string &folder);

} // namespace cu2cpp
