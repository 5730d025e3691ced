// Sums the measurements, and prints their table.
#include "profile/Profiler.h"

#include "profile/Trace.h"
#include "queues/Scheduler.h"
#include "system/Immortal.h"
#include "system/Settings.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <vector>

namespace cu2cpp::runtime {

std::atomic<bool> isProfiling = false;

namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

struct Row {
  Activity activity; ///< Its bytes are those of all the calls.
  unsigned long long calls = 0;
  Milliseconds time{};
};

struct Table {
  const bool isWanted = flagSetting("CU2CPP_PROFILE");
  std::mutex mutex;
  std::map<std::tuple<std::string, std::string, std::string, std::string>, Row> rows;
};

std::string remarksOn(const Activity &activity) {
  if (activity.bytes != 0)
    return std::to_string(activity.bytes) + " bytes";
  return activity.whyNotFaster.empty() ? activity.form
                                       : activity.form + ", because " + activity.whyNotFaster;
}

std::string titleOf(const Activity &activity) {
  return activity.place.empty() ? activity.name : activity.name + " (" + activity.place + ')';
}

void print(std::vector<Row> rows) {
  std::ranges::sort(rows, std::greater(), &Row::time);
  Milliseconds total{};
  size_t width = 0;
  for (const Row &row : rows) {
    total += row.time;
    width = std::max(width, titleOf(row.activity).size());
  }
  std::fprintf(stderr, "cu2cpp: profile of %.3f ms of device work\n", total.count());
  std::fprintf(stderr, "%7s %12s %9s %12s  %-*s  %s\n", "Share", "Total ms", "Calls", "Mean us",
               int(width), "Name", "Form or size");
  for (const Row &row : rows)
    std::fprintf(stderr, "%6.1f%% %12.3f %9llu %12.2f  %-*s  %s\n",
                 total.count() > 0 ? 100 * (row.time / total) : 0.0, row.time.count(), row.calls,
                 1000 * row.time.count() / double(row.calls), int(width),
                 titleOf(row.activity).c_str(), remarksOn(row.activity).c_str());
}

} // namespace

void startProfiler() { isProfiling = isTracing() || immortal<Table>().isWanted; }

void Measurement::record() const {
  const auto end = std::chrono::steady_clock::now();
  const Activity &activity = *activity_;
  if (isTracing()) {
    const TaskOrigin origin = runningOrigin();
    traceWork(origin.owner.device, origin.stream, activity, start_, end);
  }
  auto &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto [entry, isNew] = table.rows.try_emplace(
      {activity.name, activity.place, activity.form, activity.whyNotFaster}, Row{activity});
  Row &row = entry->second;
  row.activity.bytes += isNew ? 0 : activity.bytes;
  ++row.calls;
  row.time += end - start_;
}

void finishProfiler() {
  auto &table = immortal<Table>();
  if (!table.isWanted)
    return;
  std::vector<Row> rows;
  const std::lock_guard lock(table.mutex);
  rows.reserve(table.rows.size());
  for (const auto &[key, row] : table.rows)
    rows.push_back(row);
  print(std::move(rows));
}

} // namespace cu2cpp::runtime
