// Uses pthreads, because std::thread has no say in the size of its stack.
#include "system/Threads.h"

#include <pthread.h>

#include <algorithm>
#include <latch>
#include <memory>
#include <thread>
#include <vector>

namespace cu2cpp::runtime {
namespace {

/// Callbacks and LAPACK run on these threads. With `ulimit -s unlimited` the default is only 2 MiB.
constexpr size_t kSmallestStack = size_t(8) << 20;

bool create(pthread_t &thread, void *(*body)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_setstacksize(&attributes, std::max(bytes, kSmallestStack));
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

} // namespace

std::unique_lock<std::mutex> pauseThreadStarts() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

bool startThread(std::function<void()> body) {
  const auto alone = pauseThreadStarts();
  using Body = std::function<void()>;
  const auto run = [](void *owned) -> void * {
    (*std::unique_ptr<Body>(static_cast<Body *>(owned)))();
    return nullptr;
  };
  auto *owned = new Body(std::move(body));
  pthread_t thread;
  if (!create(thread, run, owned)) {
    delete owned;
    return false;
  }
  pthread_detach(thread);
  return true;
}

int countStartableThreads(int wanted) {
  std::latch counted(1);
  const auto wait = [](void *latch) -> void * {
    static_cast<std::latch *>(latch)->wait();
    return nullptr;
  };
  std::vector<pthread_t> threads;
  for (pthread_t thread; std::ssize(threads) < wanted && create(thread, wait, &counted);)
    threads.push_back(thread);
  counted.count_down();
  for (const pthread_t thread : threads)
    pthread_join(thread, nullptr);
  return int(threads.size());
}

bool runLater(std::chrono::milliseconds delay, std::function<void()> chore) {
  return startThread([delay, chore = std::move(chore)] {
    std::this_thread::sleep_for(delay);
    chore();
  });
}

std::unique_lock<std::mutex> lockPatiently(std::mutex &mutex) {
  constexpr int kTries = 200;
  std::unique_lock lock(mutex, std::try_to_lock);
  for (int i = 0; i < kTries && !lock; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (lock.try_lock())
      break;
  }
  return lock;
}

} // namespace cu2cpp::runtime
