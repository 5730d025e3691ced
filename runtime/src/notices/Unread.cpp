// Keeps one report for each line whose failure nobody has read.
#include "notices/Unread.h"

#include "device/Entry.h"
#include "errors/Errors.h"
#include "errors/Notices.h"
#include "notices/LastWords.h"
#include "notices/LibraryStatuses.h"
#include "observer/Observer.h"
#include "system/Threads.h"

#include <cu2cpp/unchecked.h>
#include <cuda.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <mutex>
#include <pthread.h>
#include <set>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

constexpr std::string_view kName = "unchecked-error";

struct Unread {
  struct Line {
    Site site;
    std::string place, report;
    std::set<uint64_t> threads; ///< Those that have failed here, and have not asked since.
  };

  std::mutex mutex;
  std::vector<Line> lines; ///< In the order of their first failures.
};

/// Null until the first failure. A forked child starts again, since the lock may have been held.
std::atomic<Unread *> unread;

Unread &madeUnread() {
  // The failures so far are not for a forked child to report.
  [[maybe_unused]] static const int status =
      pthread_atfork(nullptr, nullptr, [] { unread = nullptr; });
  if (!unread) {
    auto *made = new Unread;
    if (Unread *none = nullptr; !unread.compare_exchange_strong(none, made))
      delete made;
  }
  return *unread;
}

/// Unlike an id of the system's, it never passes to a later thread.
uint64_t threadNumber() {
  static std::atomic<uint64_t> count;
  thread_local const uint64_t number = ++count;
  return number;
}

bool isWanted() { return observer != nullptr || !isQuiet(); }

void sayUnread(Site site, const std::string &message) {
  if (observer != nullptr)
    observer->statusUnread(site, message);
  else
    say(diagnostic(site, "error", message, kName));
}

/// A kernel's failure and a missing feature have had a message of their own, and a query that finds
/// work unfinished has not failed. None of them gives a reason.
bool isWorthSaying(cudaError_t status) {
  const bool needsReason = status == cudaErrorNotSupported || status == cudaErrorNotReady;
  return isWanted() && !isCallReported() && status != stickyError() &&
         (!needsReason || !reasonFor(status).empty());
}

std::string reportOf(const std::string &what, const char *statusName, cudaError_t status,
                     const char *meaning) {
  const std::string reason = reasonFor(status);
  return what + ", and nothing read its status, " + statusName + ": " +
         (reason.empty() ? meaning : reason);
}

/// A library keeps no last error, so this one can never be read.
void sayLibraryFailure(Site site, const std::string &call, int status) {
  // After a kernel's failure, which has had its message, every call fails.
  if (isWanted() && stickyError() == cudaSuccess && isFirstAt(site, kName))
    sayUnread(site,
              call + " failed, and nothing read its status, " + libraryStatusName(call, status));
}

/// The calling thread has asked for its last error, so it knows that something has failed.
void noteLastErrorRead() {
  Unread *all = unread;
  if (!all)
    return;
  const std::lock_guard lock(all->mutex);
  for (Unread::Line &line : all->lines)
    line.threads.erase(threadNumber());
  std::erase_if(all->lines, [](const Unread::Line &line) { return line.threads.empty(); });
}

} // namespace

void noteUnreadError(Site site, const std::string &what, cudaError_t status) {
  if (!isWorthSaying(status))
    return;
  // A wrong result often ends in a failed assertion or a crash.
  sayLastWordsOnCrash();
  const std::string place = toString(site);
  Unread &all = madeUnread();
  const std::lock_guard lock(all.mutex);
  auto line = std::ranges::find(all.lines, place, &Unread::Line::place);
  if (line == all.lines.end())
    line = all.lines.insert(
        line, {site,
               place,
               reportOf(what, cudaGetErrorName(status), status, cudaGetErrorString(status)),
               {}});
  line->threads.insert(threadNumber());
}

void sayUnreadErrors() {
  Unread *all = unread;
  if (!all)
    return;
  if (const auto lock = lockPatiently(all->mutex))
    for (Unread::Line &line : all->lines)
      if (!line.report.empty())
        sayUnread(line.site, std::exchange(line.report, {}));
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void cu2cpp::v1::noteDiscardedStatus(int status, bool ofDriver, const char *call, Site site) {
  const auto error = static_cast<cudaError_t>(status);
  const std::string what = std::string(call) + " failed";
  if (!ofDriver)
    return noteUnreadError(site, what, error);
  // As in cublasSgemm, where the driver has cuMemFree.
  if (std::islower(static_cast<unsigned char>(call[2])) != 0)
    return sayLibraryFailure(site, call, status);
  // The driver API keeps no last error, so this one can never be read.
  const char *name = "?";
  const char *meaning = "?";
  cuGetErrorName(static_cast<CUresult>(status), &name);
  cuGetErrorString(static_cast<CUresult>(status), &meaning);
  if (isWorthSaying(error) && isFirstAt(site, kName))
    sayUnread(site, reportOf(what, name, error, meaning));
}

cudaError_t cudaPeekAtLastError() {
  report(enterCall(kNeedsDevices));
  if (peekAtLastError() != cudaSuccess)
    noteLastErrorRead();
  return peekAtLastError();
}

cudaError_t cudaGetLastError() {
  cudaPeekAtLastError();
  return exchangeLastError(cudaSuccess);
}
