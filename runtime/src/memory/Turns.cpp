// A lock that the threads of one context hold together.
#include "memory/Turns.h"

#include "memory/SymbolWindows.h"
#include "memory/Symbols.h"
#include "system/Immortal.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <utility>

namespace cu2cpp::runtime {
namespace {

/// Threads hold a turn together if they want the same.
struct Want {
  int context;
  Turn::Windows windows;
  bool operator==(const Want &) const = default;
};
constexpr Want kNothing = {-1, Turn::Windows::Open};

struct Turns {
  void take(Want wanted, std::unique_lock<std::mutex> &lock) {
    const auto entry = waiting.insert(waiting.end(), wanted);
    changed.wait(lock, [&] { return holders == 0 || current == wanted; });
    waiting.erase(entry);
    if (std::exchange(current, wanted) != wanted) {
      ++handovers;
      changed.notify_all();
    }
    loadSymbols(wanted.context);
    if (holders++ == 0 && current.windows == Turn::Windows::Closed)
      closeWindows(current.context);
  }

  void give() {
    if (--holders != 0)
      return;
    if (current.windows == Turn::Windows::Closed)
      openWindows(current.context);
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::list<Want> waiting;
  Want current = kNothing;
  int holders = 0;
  unsigned handovers = 0;
};

thread_local Want held = kNothing;

} // namespace

Turn::Turn(int context, Windows windows) : isHeld_(hasSymbolsPerContext() && held == kNothing) {
  if (!isHeld_)
    return;
  // With no windows, nothing keeps the context's work apart.
  const Want wanted = {context, hasSymbolWindows() ? windows : Windows::Closed};
  auto &turns = immortal<Turns>();
  std::unique_lock lock(turns.mutex);
  turns.take(wanted, lock);
  held = wanted;
}

Turn::~Turn() {
  if (!isHeld_)
    return;
  held = kNothing;
  auto &turns = immortal<Turns>();
  const std::lock_guard lock(turns.mutex);
  turns.give();
}

void offerTurn() {
  if (held == kNothing)
    return;
  auto &turns = immortal<Turns>();
  std::unique_lock lock(turns.mutex);
  if (std::ranges::all_of(turns.waiting, [](Want other) { return other == held; }))
    return;
  const unsigned before = turns.handovers;
  turns.give();
  turns.changed.wait(lock, [&] { return turns.handovers != before; });
  turns.take(held, lock);
}

} // namespace cu2cpp::runtime
