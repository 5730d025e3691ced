// Translates the text of one inline PTX statement to C++.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp {

struct PtxOperand {
  std::string constraint; ///< As written, such as "=r" or "l".
  std::string name;       ///< The C++ variable that holds it; an output is a reference.
};

/// An instruction with which a warp moves or multiplies matrices, for all its lanes at once.
struct PtxWarpMatrix {
  /// The start of a call into <cu2cpp/lowered/warp_matrices.h>. The other arguments are the active
  /// lanes, and an array of all lanes' values for each source and each result.
  std::string call;
  std::vector<unsigned> sources, results; ///< Operands, by their numbers.
  bool takesAddress = false;              ///< The first source is one. All the others have 32 bits.
  bool writesMemory = false;
};

struct PtxTranslation {
  std::string error;        ///< If not empty, what is malformed or not supported, by name.
  std::string statements;   ///< C++ on one line, to be put in braces.
  bool needsHeader = false; ///< Whether they call into <cu2cpp/ptx.h>.
  /// What they do besides setting outputs, in the words of CU2CPP_EFFECT ("pure" at least), and
  /// "thread" if they read the thread's or block's indices.
  std::vector<std::string> effects;
  std::optional<PtxWarpMatrix> matrix; ///< If that is all that the statement holds.
};

/// `text` is the assembly string as the user wrote it; `operands` are %0, %1, ...
PtxTranslation translatePtx(std::string_view text, const std::vector<PtxOperand> &operands);

} // namespace cu2cpp
