// Collects defects, one for each place, and reports them. Needs the WorldLock.
#pragma once

#include "checking/Checks.h"
#include "checking/Places.h"

#include <deque>
#include <string>
#include <vector>

namespace cu2cpp::runtime::checker {

struct Note {
  LineId line;
  std::string text;
};

/// One instance of a race: two threads, by rank in the grid, and the byte that both touch.
struct RacePoint {
  uint64_t thread, otherThread;
  size_t offset;
};

struct Finding {
  Check check;
  LineId line;
  LineId otherLine;
  /// Findings come out in the order in which the program queued the work, not in which it ran.
  uint64_t order;
  std::string message;
  std::vector<Note> notes;
  std::vector<RacePoint> racePoints; ///< The first few.
  uint64_t count = 0;
  uint64_t printedCount = 0;
  bool isHidden = false;
  bool isPrintedByRuntime = false;
  std::string advice = {}; ///< Empty if the check's usual fix applies.
  unsigned adviceRank = 0;

  std::string_view usualFix() const { return advice.empty() ? textOf(check).usualFix : advice; }
  /// Where occurrences need different fixes, the one of the highest rank serves them all.
  void advise(unsigned rank, std::string_view fix) {
    if (rank > adviceRank) {
      adviceRank = rank;
      advice = fix;
    }
  }

  /// Whether the caller of recordFinding() should fill in the message and the notes.
  bool needsText() const { return count == 1 && !isHidden; }
};

/// Counts one more occurrence. The same two lines in either order are one finding. It is hidden if
/// its check is off or a suppression matches it.
Finding &recordFinding(Check check, uint64_t order, LineId line, LineId otherLine = 0);

/// For a finding that comes where the lock cannot be waited for. Needs no lock.
void postFinding(Check check, uint64_t order, Site site, std::string message);

/// Needs no lock.
bool hasNewFindings();
/// Prints the findings that are new since the last call.
void printNewFindings();

/// Prints what is left and a summary, and writes the reports that the environment asks for.
/// Returns whether there was any finding.
bool finishFindings();

/// From now on, hides the findings that CU2CPP_SUPPRESS lists.
void loadSuppressions();

} // namespace cu2cpp::runtime::checker
