// Keeps the text in one buffer.
#include "queues/DeviceOutput.h"

#include "errors/Notices.h"
#include "system/Immortal.h"
#include "system/Threads.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

namespace cu2cpp::runtime {
namespace {

/// A GPU drops old output when its buffer is full. We write it out early.
constexpr size_t kMaxBufferedOutput = size_t(16) << 20;

struct Output {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> pending = false;

  void write() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
    pending = false;
  }
};

} // namespace

void appendDeviceOutput(std::string_view text) {
  auto &output = immortal<Output>();
  const std::lock_guard lock(output.mutex);
  output.text += text;
  output.pending = true;
  if (output.text.size() > kMaxBufferedOutput)
    output.write();
}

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

} // namespace cu2cpp::runtime
