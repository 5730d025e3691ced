// Starts the runtime's own OS threads, which a system at its limits may refuse.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>

namespace cu2cpp::runtime {

/// Runs `body` on a new, detached thread. False if the system would not start one.
[[nodiscard]] bool startThread(std::function<void()> body);

/// While this is held, startThread waits, so that it takes no thread that has been counted.
std::unique_lock<std::mutex> pauseThreadStarts();

/// How many more threads, up to `wanted`, the system would start now.
int countStartableThreads(int wanted);

/// Runs `chore` on another thread after the delay. False if there is no thread to do so.
bool runLater(std::chrono::milliseconds delay, std::function<void()> chore);

/// For a signal handler, whose own thread may hold the mutex: gives up after a moment.
std::unique_lock<std::mutex> lockPatiently(std::mutex &mutex);

} // namespace cu2cpp::runtime
