// Translates the text of one inline PTX statement to C++.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp {

struct PtxOperand {
  std::string constraint; ///< As written, such as "=r" or "l".
  std::string name;       ///< The C++ variable that holds it; an output is a reference.
};

struct PtxTranslation {
  std::string error;        ///< If not empty, what is malformed or not supported, by name.
  std::string statements;   ///< C++ on one line, to be put in braces.
  bool needsHeader = false; ///< Whether they call into <cu2cpp/ptx.h>.
  /// What they do besides setting outputs, in the words of CU2CPP_EFFECT ("pure" at least), and
  /// "thread" if they read the thread's or block's indices.
  std::vector<std::string> effects;
};

/// `text` is the assembly string as the user wrote it; `operands` are %0, %1, ...
PtxTranslation translatePtx(std::string_view text, const std::vector<PtxOperand> &operands);

} // namespace cu2cpp
