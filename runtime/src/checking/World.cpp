// A recursive lock that its holder can lend out.
#include "checking/World.h"

#include "memory/Turns.h"

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace cu2cpp::runtime::checker {
namespace {

std::mutex mutex;
std::atomic<unsigned> waiting, handovers;
__thread unsigned depth;
__thread bool hasSeized;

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
  pauseIfSeized();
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
  pauseIfSeized();
}

void WorldLock::seize() {
  constexpr int kTries = 200;
  hasSeized = true;
  isSeized = true;
  ++depth;
  for (int i = 0; i < kTries && !mutex.try_lock(); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void WorldLock::pause() {
  if (hasSeized)
    return;
  if (depth != 0)
    mutex.unlock();
  for (;;)
    ::pause();
}

} // namespace cu2cpp::runtime::checker
