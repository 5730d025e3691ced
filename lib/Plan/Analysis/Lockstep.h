// On a GPU the lanes of a warp usually pass each statement together, and real programs lean on
// that in shared memory without saying so. Such a program has a race, which --sanitize reports, but
// it is cheap to give it the result that it expects.
#pragma once

#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {

/// The elements of shared arrays that some statements read and write.
class SharedElements {
public:
  explicit SharedElements(const Aliases &aliases) : aliases_(&aliases) {}
  SharedElements(const Aliases &aliases, const Stmt &stmt) : aliases_(&aliases) { add(stmt); }

  void add(const Stmt &stmt, bool writesOnly = false);
  /// Whether one side reads an element that the other may write in another lane.
  bool meet(const SharedElements &others) const;

private:
  struct Element {
    const Variable *array; ///< Null for any of them, reached through a pointer.
    Expr place;
  };

  const Aliases *aliases_;
  std::vector<Element> read_, written_;
};

/// Whether one of the statements reads an element that an earlier one may write in another lane.
bool handsOnThroughShared(const Body &body, const Aliases &aliases);

/// Whether lanes meet in a shared array with only fences between them, as code does that means to.
/// A warp's lanes must then not be parted.
bool reliesOnLockstep(const Stmt &stmt, const Aliases &aliases);

/// Whether one statement reads an element that a lane before it may have stored to in that same
/// statement: `s[i] += s[i - 1]`, or `s[index] = s[other]` with an index in no regular pattern.
bool permutesShared(const Stmt &stmt, const Aliases &aliases);

} // namespace cu2cpp::plan
