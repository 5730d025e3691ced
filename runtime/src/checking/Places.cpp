// Reads debug information with libbacktrace, and follows frame pointers.
#include "checking/Places.h"

#include "execution/Block.h"
#include "system/Immortal.h"
#include "system/SourceLines.h"

#include <backtrace.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <unordered_map>

namespace cu2cpp::runtime::checker {
namespace {

using Origin = CodePoint::Origin;

void ignoreError(void *, const char *, int) {}

unsigned long long countLibrariesLoaded() {
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *result) {
        *static_cast<unsigned long long *>(result) = info->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

struct Places {
  /// libbacktrace knows only the libraries that were loaded when it was first asked.
  backtrace_state *debugInfo() {
    if (const auto now = countLibrariesLoaded(); std::exchange(librariesLoaded, now) != now)
      state = backtrace_create_state(nullptr, 0, &ignoreError, nullptr);
    return state;
  }

  std::recursive_mutex mutex; ///< For the workers of a speculation.
  backtrace_state *state = nullptr;
  unsigned long long librariesLoaded = 0;
  std::string workingDirectory = [] {
    std::error_code ignored;
    return (std::filesystem::current_path(ignored) / "").string();
  }();
  std::vector<SourceLine> lines = {{"cu2cpp", 0}};
  std::map<std::pair<std::string, unsigned>, LineId> lineIds;
  std::unordered_map<uintptr_t, CodePoint> codePoints;
};

Origin originOf(std::string_view file) {
  if (!isToolkitHeader(file))
    return isSystemHeader(file) ? Origin::System : Origin::User;
  const auto isIn = [&](std::string_view folder) {
    return file.find(folder) != std::string_view::npos;
  };
  if (isIn("/cu2cpp/intrinsics/"))
    return Origin::Intrinsic;
  return isIn("/cu2cpp/texture/") || isIn("/cu2cpp/random/") ? Origin::Tables : Origin::Toolkit;
}

bool isInOurLibraries(uintptr_t pc) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return fileHolding(reinterpret_cast<void *>(pc)).filename().string().starts_with("libcu2cpp");
}

/// Called for each function inlined at a pc, innermost first.
int noteInlinedFunction(void *data, uintptr_t, const char *file, int line, const char *) {
  if (file == nullptr)
    return 0;
  auto &point = *static_cast<CodePoint *>(data);
  const Origin origin = originOf(file);
  if (point.origin == Origin::NoSource)
    point.origin = origin;
  if (origin == Origin::User && point.userLine == 0 && line != 0)
    point.userLine = lineIdOf({file, unsigned(line)});
  return 0;
}

/// The stack of the running fiber, or else of the OS thread.
Span currentStack() {
  if (runningThread != nullptr) {
    const GuardedMemory &stack = runningThread->fiber->stack();
    const auto begin = reinterpret_cast<uintptr_t>(stack.begin());
    return {begin, begin + stack.size()};
  }
  thread_local const Span stack = [] {
    pthread_attr_t attributes;
    void *begin = nullptr;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &begin, &size);
    pthread_attr_destroy(&attributes);
    return Span{reinterpret_cast<uintptr_t>(begin), reinterpret_cast<uintptr_t>(begin) + size};
  }();
  return stack;
}

/// Calls `visit` on the caller and those above it, until it returns false. Code with no source may
/// keep no frame pointer, so the walk ends there.
template <class Visit> void walkCalls(Caller caller, Visit visit) {
  auto below = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  for (;;) {
    const CodePoint &point = codePoint(caller.pc);
    if (point.origin == Origin::NoSource || !visit(point))
      return;
    const auto frame = reinterpret_cast<uintptr_t>(caller.frame);
    if (frame < below || frame > currentStack().end - sizeof(Frame))
      return;
    below = frame + 1;
    caller = Caller::of(caller.frame);
  }
}

} // namespace

LineId lineIdOf(Site site) {
  if (site.file == nullptr)
    return 0;
  auto &places = immortal<Places>();
  const std::lock_guard lock(places.mutex);
  std::string file = std::filesystem::path(site.file).lexically_normal();
  if (file.starts_with(places.workingDirectory))
    file.erase(0, places.workingDirectory.size());
  const auto [entry, isNew] = places.lineIds.try_emplace({file, site.line}, 0);
  if (isNew && places.lines.size() < (1U << kLineIdBits)) {
    entry->second = LineId(places.lines.size());
    places.lines.push_back({file, site.line});
  }
  return entry->second;
}

bool isInLibrary(Site site) { return site.file != nullptr && originOf(site.file) != Origin::User; }

const SourceLine &sourceLine(LineId id) { return immortal<Places>().lines[id]; }

std::string placeText(LineId id) {
  const SourceLine &place = sourceLine(id);
  return id == 0 ? place.file : place.file + ':' + std::to_string(place.line);
}

const CodePoint &lookUpCodePoint(uintptr_t pc) {
  auto &places = immortal<Places>();
  const std::lock_guard lock(places.mutex);
  const auto [entry, isNew] = places.codePoints.try_emplace(pc, CodePoint{pc});
  if (isNew && !isInOurLibraries(pc))
    backtrace_pcinfo(places.debugInfo(), pc - 1, &noteInlinedFunction, &ignoreError,
                     &entry->second);
  return entry->second;
}

LineId userLineOf(Caller caller) {
  LineId line = 0;
  walkCalls(caller, [&](const CodePoint &point) { return (line = point.userLine) == 0; });
  return line;
}

void listCalls(Caller caller, std::vector<uintptr_t> &calls) {
  calls.clear();
  walkCalls(caller, [&](const CodePoint &point) {
    calls.push_back(point.pc);
    return true;
  });
}

NearCalls::NearCalls(Caller caller) {
  const Span stack = currentStack();
  auto below = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  // The program may be running on a stack of its own making.
  const bool isOnStack = below >= stack.begin && below < stack.end;
  for (uintptr_t &pc : returnAddresses_) {
    pc = caller.pc;
    const auto frame = reinterpret_cast<uintptr_t>(caller.frame);
    if (!isOnStack || frame < below || frame > stack.end - sizeof(Frame) ||
        frame % alignof(Frame) != 0)
      return;
    below = frame + 1;
    caller = Caller::of(caller.frame);
  }
}

LineId NearCalls::userLine() const {
  for (const uintptr_t pc : returnAddresses_)
    if (pc == 0 || codePoint(pc).origin == Origin::NoSource || codePoint(pc).userLine != 0)
      return pc == 0 ? 0 : codePoint(pc).userLine;
  return 0;
}

CallStack::CallStack() : size_(backtrace(returnAddresses_.data(), int(returnAddresses_.size()))) {}

LineId CallStack::userLine() const {
  for (int i = 0; i < size_; ++i) {
    const CodePoint &point = codePoint(reinterpret_cast<uintptr_t>(returnAddresses_[i]));
    if (point.userLine != 0)
      return point.userLine;
    // The call has come through a script's libraries. Any source beyond is the interpreter's.
    if (findScriptLine != nullptr && point.origin == Origin::NoSource &&
        !isInOurLibraries(point.pc))
      break;
  }
  return scriptLine();
}

DataSymbol dataSymbolAt(uintptr_t address) {
  DataSymbol symbol;
  const auto keep = [](void *data, uintptr_t, const char *name, uintptr_t start, uintptr_t bytes) {
    if (name != nullptr)
      *static_cast<DataSymbol *>(data) = {name, start, bytes};
  };
  backtrace_syminfo(immortal<Places>().debugInfo(), address, keep, &ignoreError, &symbol);
  return symbol;
}

} // namespace cu2cpp::runtime::checker
