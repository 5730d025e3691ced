// A lock that the threads of one context hold together.
#include "memory/Turns.h"

#include "errors/Handles.h"
#include "memory/Symbols.h"

#include <condition_variable>
#include <set>
#include <utility>

namespace cu2cpp::runtime {
namespace {

constexpr int kNoContext = -1;

struct Turns {
  void take(int wanted, std::unique_lock<std::mutex> &lock) {
    const auto entry = waiting.insert(wanted);
    changed.wait(lock, [&] { return holders == 0 || context == wanted; });
    waiting.erase(entry);
    if (std::exchange(context, wanted) != wanted) {
      ++handovers;
      changed.notify_all();
    }
    loadSymbols(wanted);
    ++holders;
  }

  void give() {
    if (--holders == 0)
      changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::multiset<int> waiting;
  int context = kNoContext, holders = 0;
  unsigned handovers = 0;
};

thread_local int heldContext = kNoContext;

} // namespace

Turn::Turn(int context) : isHeld_(hasSymbolsPerContext() && heldContext == kNoContext) {
  if (!isHeld_)
    return;
  auto &turns = immortal<Turns>();
  std::unique_lock lock(turns.mutex);
  turns.take(context, lock);
  heldContext = context;
}

Turn::~Turn() {
  if (!isHeld_)
    return;
  heldContext = kNoContext;
  auto &turns = immortal<Turns>();
  const std::lock_guard lock(turns.mutex);
  turns.give();
}

void offerTurn() {
  if (heldContext == kNoContext)
    return;
  auto &turns = immortal<Turns>();
  std::unique_lock lock(turns.mutex);
  if (turns.waiting.size() == turns.waiting.count(heldContext))
    return;
  const unsigned before = turns.handovers;
  turns.give();
  turns.changed.wait(lock, [&] { return turns.handovers != before; });
  turns.take(heldContext, lock);
}

} // namespace cu2cpp::runtime
