// Finds the line of the user's source for a piece of running code, from its debug information.
// sourceLine(), placeText() and dataSymbolAt() need the WorldLock, and no speculation in progress.
#pragma once

#include <cu2cpp/abi.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace cu2cpp::runtime::checker {

/// Stands for a file and a line; 0 if they are not known.
using LineId = uint16_t;
constexpr unsigned kLineIdBits = 14;

/// Stands for one access or branch of the source: its mark's number or, in code that is not
/// optimised, its return address.
using SiteId = uint32_t;

struct SourceLine {
  std::string file; ///< Relative to the working directory if it lies below it.
  unsigned line;
};

LineId lineIdOf(Site site);
/// Whether the site lies in a header of ours or of the system's.
bool isInLibrary(Site site);
const SourceLine &sourceLine(LineId id);
std::string placeText(LineId id);

/// What x86-64 and AArch64 both keep where the frame pointer points.
struct Frame {
  const Frame *outer;
  uintptr_t returnAddress;
};

/// The code that called into the checker or the runtime, and its frame.
struct Caller {
  uintptr_t pc;
  const Frame *frame;

  static Caller of(const void *calleeFrame) {
    const auto &callee = *static_cast<const Frame *>(calleeFrame);
    return {callee.returnAddress, callee.outer};
  }
};

/// What is known about one return address.
struct CodePoint {
  /// Whose code it is, after inlining. `Tables` are our headers that read descriptors and tables
  /// which the runtime keeps in host memory.
  enum class Origin : uint8_t { NoSource, User, System, Toolkit, Intrinsic, Tables };

  uintptr_t pc = 0;
  Origin origin = Origin::NoSource;
  LineId userLine = 0; ///< The innermost of the user's lines that it was inlined into.
};

const CodePoint &lookUpCodePoint(uintptr_t pc);

inline std::array<std::atomic<const CodePoint *>, 8192> recentCodePoints;

inline const CodePoint &codePoint(uintptr_t pc) {
  auto &recent = recentCodePoints[pc / 4 % recentCodePoints.size()];
  const CodePoint *point = recent.load(std::memory_order_acquire);
  if (point == nullptr || point->pc != pc) [[unlikely]]
    recent.store(point = &lookUpCodePoint(pc), std::memory_order_release);
  return *point;
}

/// The user's line that led to the caller, through any library functions.
LineId userLineOf(Caller caller);

/// Replaces `calls` with the return addresses that led here, innermost first, as far as they have
/// source.
void listCalls(Caller caller, std::vector<uintptr_t> &calls);

/// Whether listCalls() would give these.
inline bool cameThrough(Caller caller, const std::vector<uintptr_t> &calls) {
  for (const uintptr_t &pc : calls) {
    if (caller.pc != pc)
      return false;
    if (&pc != &calls.back())
      caller = Caller::of(caller.frame);
  }
  return true;
}

/// The nearest calls that led to a hook. Cheap to make, since it only follows frame pointers.
class NearCalls {
public:
  NearCalls() = default;
  explicit NearCalls(Caller caller);
  LineId userLine() const;

private:
  std::array<uintptr_t, 10> returnAddresses_ = {};
};

/// Set by an interpreter; see cu2cpp/scripts.h.
inline Site (*findScriptLine)() = nullptr;

/// The calls that led into the runtime's API, which has no frame pointers to follow.
class CallStack {
public:
  CallStack();
  LineId userLine() const;
  LineId scriptLine() const { return lineIdOf(script_); }

private:
  std::array<void *, 64> returnAddresses_;
  int size_;
  Site script_ = findScriptLine != nullptr ? findScriptLine() : Site{nullptr, 0};
};

/// The linker's name for the variable at this address, with its extent; empty if there is none.
struct DataSymbol {
  std::string name;
  uintptr_t start = 0;
  size_t bytes = 0;
};
DataSymbol dataSymbolAt(uintptr_t address);

} // namespace cu2cpp::runtime::checker
