// The file of known findings that CU2CPP_SUPPRESS names.
#pragma once

#include "checking/Checks.h"

#include <istream>
#include <stdexcept>
#include <string>
#include <vector>

namespace cu2cpp::runtime::checker {

struct Suppression {
  std::string check, place; ///< Shell patterns.

  bool names(Check wanted) const;
  /// The pattern may leave out the line, and leading folders.
  bool covers(const std::string &file, unsigned line) const;
};

struct BadSuppression : std::runtime_error {
  BadSuppression(unsigned line, const std::string &message) : runtime_error(message), line(line) {}
  unsigned line;
};

/// Reads as far as it can. Throws BadSuppression for the first malformed line.
std::vector<Suppression> parseSuppressions(std::istream &input);

/// Those of CU2CPP_SUPPRESS. Ends the program with status 2 if the file is missing or malformed.
std::vector<Suppression> readSuppressions();

} // namespace cu2cpp::runtime::checker
