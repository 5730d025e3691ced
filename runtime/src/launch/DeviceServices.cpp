// printf, malloc and the clock in device code.
#include "launch/DeviceServices.h"

#include "checking/Observer.h"
#include "device/Device.h"
#include "errors/Handles.h"
#include "launch/Format.h"
#include "memory/Heap.h"
#include "notices/LastWords.h"
#include "notices/Notices.h"
#include "streams/Task.h"

#include <cu2cpp/cooperation.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace cu2cpp::runtime {
namespace {

/// A GPU drops old output when its buffer is full. We write it out early.
constexpr size_t kMaxBufferedOutput = size_t(16) << 20;
constexpr size_t kHeapAlignment = 16;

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

struct DeviceHeap {
  struct Block {
    size_t bytes;
    int device;
  };

  std::mutex mutex;
  std::map<void *, Block, std::less<>> blocks;
  std::array<size_t, kMaxDevices> bytesInUse{};
};

/// By device.
std::array<std::atomic<bool>, kMaxDevices> hasPrinted, hasAllocated;

void releaseBlock(void *block) {
  if (observer != nullptr)
    observer->released(block);
  else
    std::free(block);
}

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

bool isLimitInUse(cudaLimit limit, int device) {
  return (limit == cudaLimitMallocHeapSize && hasAllocated[device]) ||
         (limit == cudaLimitPrintfFifoSize && hasPrinted[device]);
}

void resetDeviceServices(int device) {
  auto &heap = immortal<DeviceHeap>();
  const std::lock_guard lock(heap.mutex);
  std::erase_if(heap.blocks, [&](const auto &entry) {
    if (entry.second.device == device)
      releaseBlock(entry.first);
    return entry.second.device == device;
  });
  heap.bytesInUse[device] = 0;
  hasPrinted[device] = hasAllocated[device] = false;
}

bool isOnDeviceHeap(const void *address) {
  auto &heap = immortal<DeviceHeap>();
  const std::lock_guard lock(heap.mutex);
  auto block = heap.blocks.upper_bound(address);
  if (block == heap.blocks.begin())
    return false;
  --block;
  return address <= static_cast<const std::byte *>(block->first) + block->second.bytes;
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
  hasPrinted[currentDevice()].store(true, std::memory_order_relaxed);
  if (output.text.size() > kMaxBufferedOutput)
    output.write();
  return countArguments(format);
}

void *cu2cpp::device::malloc(size_t size) noexcept {
  const int device = currentDevice();
  const size_t limit = deviceLimit(cudaLimitMallocHeapSize, device);
  if (size > limit)
    return nullptr;
  const size_t rounded = roundUp(std::max<size_t>(size, 1), kHeapAlignment);
  auto &heap = immortal<DeviceHeap>();
  const std::lock_guard lock(heap.mutex);
  hasAllocated[device] = true;
  if (heap.bytesInUse[device] + rounded > limit)
    return nullptr;
  void *block = observer != nullptr ? observer->allocateOnDeviceHeap(size)
                                    : std::aligned_alloc(kHeapAlignment, rounded);
  if (block != nullptr) {
    heap.blocks.emplace(block, DeviceHeap::Block{rounded, device});
    heap.bytesInUse[device] += rounded;
  }
  return block;
}

void cu2cpp::device::free(void *block) noexcept {
  auto &heap = immortal<DeviceHeap>();
  const std::lock_guard lock(heap.mutex);
  // A GPU too lets the free of any other address pass.
  if (const auto node = heap.blocks.extract(block)) {
    heap.bytesInUse[node.mapped().device] -= node.mapped().bytes;
    releaseBlock(block);
  } else if (observer != nullptr && block != nullptr) {
    observer->releaseRefused(block, "free in device code");
  }
}

long long cu2cpp::v1::builtin::cycles() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point start = Clock::now();
  const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
  return static_cast<long long>(elapsed.count() * deviceProperties().clockRate);
}
