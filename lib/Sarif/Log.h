// Writes SARIF 2.1.0, for the translator's messages and the checker's findings alike. The runtime
// links this folder, so it uses only the standard library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cu2cpp::sarif {

/// A stretch of one line. Lines and columns count from 1, and columns in UTF-16 code units.
struct Location {
  std::string file;                   ///< Empty if there is no place.
  unsigned line = 0;                  ///< 0 for the whole file.
  unsigned column = 0, endColumn = 0; ///< 0 for the whole line.
};

/// Some text, and the place that it is about or is meant for.
struct Passage {
  Location location;
  std::string text;
};

struct Fix {
  std::string description;
  std::vector<Passage> replacements; ///< At least one, and all in one file.
};

struct Result {
  std::string rule;
  std::string level; ///< "error", "warning" or "note".
  Passage message;
  std::vector<Passage> notes = {};
  std::vector<Fix> fixes = {};
  uint64_t occurrences = 1;
};

struct Rule {
  std::string name;
  std::string help = {};
};

struct Log {
  std::string toolVersion; ///< May be empty.
  std::vector<Rule> rules;
  std::vector<Result> results;
};

/// The log as JSON, with a result on each line. Bytes that are not UTF-8 are replaced.
std::string render(const Log &log);

} // namespace cu2cpp::sarif
