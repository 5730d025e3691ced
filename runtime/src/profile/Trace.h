// The timeline that CU2CPP_TRACE names, in the Chrome trace format that Perfetto reads. Each device
// is a process with a track for each stream, and the host is one with a track for each thread.
#pragma once

#include "profile/Profiler.h"

#include <string_view>

namespace cu2cpp::runtime {

/// The first call opens the file.
bool isTracing();

// Call the rest only if it is.

void traceWork(int device, unsigned long long stream, const Activity &activity,
               std::chrono::steady_clock::time_point start,
               std::chrono::steady_clock::time_point end);

/// An event of the calling thread, now. `phase` is the format's: 'B' and 'E' for a nested range,
/// 'b' and 'e' for one with an id, and 'i' for an instant.
void traceHostEvent(char phase, std::string_view name, uint64_t id = 0);

void nameStreamTrack(int device, unsigned long long stream, std::string_view name);
void nameThreadTrack(unsigned thread, std::string_view name);

} // namespace cu2cpp::runtime
