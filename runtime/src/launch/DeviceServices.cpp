// printf and the clock in device code.
#include "launch/DeviceServices.h"

#include "device/Device.h"
#include "device/Owner.h"
#include "errors/Handles.h"
#include "launch/Format.h"
#include "memory/DeviceHeap.h"
#include "notices/LastWords.h"
#include "notices/Notices.h"
#include "streams/Task.h"

#include <cu2cpp/cooperation.h>

#include <atomic>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>

namespace cu2cpp::runtime {
namespace {

/// A GPU drops old output when its buffer is full. We write it out early.
constexpr size_t kMaxBufferedOutput = size_t(16) << 20;

struct Output {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> pending = false;
  std::set<int> contexts; ///< Those whose kernels have printed.

  void write() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
    pending = false;
  }
};

} // namespace

void flushDeviceOutput() {
  auto &output = immortal<Output>();
  if (!output.pending)
    return;
  const std::lock_guard lock(output.mutex);
  output.write();
}

void sayPendingDeviceOutput() {
  auto &output = immortal<Output>();
  if (const auto lock = lockPatiently(output.mutex); lock && !output.text.empty()) {
    say("cu2cpp: note: device code had printed this, which the host had not yet waited for "
        "[interrupted]\n");
    say(output.text);
    say(output.text.back() == '\n' ? "" : "\n");
  }
}

bool isLimitInUse(cudaLimit limit, int context) {
  auto &output = immortal<Output>();
  const std::lock_guard lock(output.mutex);
  return (limit == cudaLimitMallocHeapSize && isDeviceHeapInUse(context)) ||
         (limit == cudaLimitPrintfFifoSize && output.contexts.contains(context));
}

void resetDeviceServices(int context) {
  emptyDeviceHeap(context);
  auto &output = immortal<Output>();
  const std::lock_guard lock(output.mutex);
  output.contexts.erase(context);
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

// NOLINTNEXTLINE(cert-dcl50-cpp): it stands in for C's printf.
int cu2cpp::device::printf(const char *format, ...) {
  if (format == nullptr)
    return -1;
  // Formatting can fault on a bad string, so it comes before the lock.
  char *text = nullptr;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    return -2;
  auto &output = immortal<Output>();
  const std::lock_guard lock(output.mutex);
  output.text.append(text, size_t(length));
  std::free(text);
  output.pending = true;
  output.contexts.insert(currentOwner().context);
  if (output.text.size() > kMaxBufferedOutput)
    output.write();
  return countArguments(format);
}

long long cu2cpp::v1::builtin::cycles() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point start = Clock::now();
  const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
  return static_cast<long long>(elapsed.count() * deviceProperties().clockRate);
}
