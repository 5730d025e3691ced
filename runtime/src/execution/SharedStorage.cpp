// Places __shared__ variables, and gives device code their addresses.
#include "execution/SharedStorage.h"

#include "execution/Grid.h"
#include "execution/Worker.h"

#include <algorithm>
#include <atomic>

namespace cu2cpp::runtime {
namespace {

__attribute__((tls_model("initial-exec"))) __thread SharedStorage *currentStorage;

constexpr size_t kAlignment = 128;
constexpr size_t kGapBytes = 1152;

/// Numbers variables from 1, in the order of their first use in the process.
uintptr_t numberOf(SharedVariable &variable) {
  static std::atomic<uintptr_t> count;
  const std::atomic_ref state(variable.state);
  uintptr_t number = state.load(std::memory_order_relaxed);
  if (number != 0)
    return number;
  const uintptr_t fresh = ++count;
  return state.compare_exchange_strong(number, fresh) ? fresh : number;
}

SharedStorage &storageFor(Site site) {
  if (runningGrid == nullptr) [[unlikely]]
    failLaunch("only a kernel's threads can use __shared__ memory", "shared-outside-kernel", site);
  return *currentStorage;
}

} // namespace

void SharedStorage::prepare(const Grid &grid) {
  const Launch &launch = grid.launch();
  if (kernel_ == &launch.kernel() && dynamicSize_ == launch.shape().sharedBytes)
    return;
  kernel_ = &launch.kernel();
  dynamicSize_ = launch.shape().sharedBytes;
  used_ = kLeadBytes + dynamicSize_;
  addresses_.clear();
  placed_.clear();
}

void SharedStorage::makeCurrent() { currentStorage = this; }

SharedStorage &SharedStorage::current() { return storageFor({}); }

void *SharedStorage::addressOf(SharedVariable &variable) {
  const uintptr_t number = std::atomic_ref(variable.state).load(std::memory_order_relaxed);
  if (number < addresses_.size() && addresses_[number] != nullptr) [[likely]]
    return addresses_[number];
  return place(variable);
}

[[gnu::noinline]] void *SharedStorage::place(SharedVariable &variable) {
  const size_t alignment = std::max<size_t>(kAlignment, variable.alignment);
  const size_t offset = (used_ + kGapBytes + alignment - 1) / alignment * alignment;
  used_ = offset + variable.size;
  if (used_ + kGapBytes > kBytes)
    failLaunch("the block's __shared__ variables are too large", "shared-size", variable.site);
  const uintptr_t number = numberOf(variable);
  addresses_.resize(std::max<size_t>(addresses_.size(), number + 1));
  addresses_[number] = memory_.begin() + offset;
  placed_.push_back({&variable, addresses_[number]});
  return addresses_[number];
}

} // namespace cu2cpp::runtime

void *cu2cpp::v1::sharedAddress(SharedVariable *variable) {
  return runtime::storageFor(variable->site).addressOf(*variable);
}

void *cu2cpp::v1::dynamicSharedAddress() { return runtime::storageFor({}).dynamicBytes(); }
