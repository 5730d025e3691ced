// A recursive lock that its holder can lend out.
#include "checking/World.h"

#include "memory/Turns.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace cu2cpp::runtime::checker {
namespace {

std::mutex mutex;
std::atomic<unsigned> waiting, handovers;
__thread unsigned depth;

void acquire() {
  if (mutex.try_lock())
    return;
  ++waiting;
  mutex.lock();
  --waiting;
  ++handovers;
}

} // namespace

WorldLock::WorldLock() {
  if (depth++ == 0)
    acquire();
}

WorldLock::~WorldLock() {
  if (--depth == 0)
    mutex.unlock();
}

void WorldLock::giveTurn() {
  const unsigned before = handovers;
  mutex.unlock();
  offerTurn();
  do
    std::this_thread::yield();
  while (waiting != 0 && handovers == before);
  acquire();
}

} // namespace cu2cpp::runtime::checker
