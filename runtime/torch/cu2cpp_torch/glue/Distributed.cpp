#include "Distributed.h"

#include "Values.h"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/Event.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/distributed/c10d/Work.hpp>
#include <torch/csrc/distributed/c10d/reducer_timer.hpp>
#include <torch/library.h>

#include <span>

namespace cu2cpp::pytorch {
namespace {

/// Operators are synchronous, so the host's clock times them.
class HostTimer final : public c10d::Timer {
  std::optional<int64_t> measureDifference(Event start, Event end) override {
    const std::optional<int64_t> first = getTimestamp(start), last = getTimestamp(end);
    // An end that comes first is left from an earlier iteration.
    return first && last && *first <= *last ? std::optional(*last - *first) : std::nullopt;
  }
};

using Works = std::vector<c10::intrusive_ptr<c10d::Work>>;
using Group = c10::intrusive_ptr<torch::CustomClassHolder>;

void waitForAll(const Works &works) {
  for (const c10::intrusive_ptr<c10d::Work> &work : works)
    work->wait();
}

/// The address of a tensor's first byte, and the address after its last. Offsets would not do,
/// since DLPack gives the same memory a second storage.
std::pair<int64_t, int64_t> extentOf(const at::Tensor &tensor) {
  const auto first = reinterpret_cast<int64_t>(tensor.const_data_ptr());
  const size_t length =
      at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
  return {first, first + static_cast<int64_t>(length)};
}

/// The flags of a tensor's bytes, where \p flags has one for each byte from address \p start on.
at::Tensor flagsOf(const at::Tensor &tensor, const at::Tensor &flags, int64_t start) {
  std::vector<int64_t> sizes = tensor.sizes().vec(), strides = tensor.strides().vec();
  for (int64_t &stride : strides)
    stride *= tensor.element_size();
  sizes.push_back(tensor.element_size());
  strides.push_back(1);
  return flags.as_strided(sizes, strides, extentOf(tensor).first - start);
}

bool overlap(const at::Tensor &one, const at::Tensor &other) {
  const auto [first, end] = extentOf(one);
  const auto [otherFirst, otherEnd] = extentOf(other);
  if (std::max(first, otherFirst) >= std::min(end, otherEnd))
    return false;
  if (one.is_non_overlapping_and_dense() && other.is_non_overlapping_and_dense())
    return true;
  // One may lie in the other's gaps, as the columns of a matrix do.
  const int64_t start = std::min(first, otherFirst);
  const at::Tensor flags = at::zeros({std::max(end, otherEnd) - start}, at::kBool);
  flagsOf(one, flags, start).fill_(true);
  return flagsOf(other, flags, start).any().item<bool>();
}

bool anyOverlap(const std::vector<at::Tensor> &some, const std::vector<at::Tensor> &others) {
  for (const at::Tensor &one : some)
    for (const at::Tensor &other : others)
      if (overlap(one, other))
        return true;
  return false;
}

/// The reductions whose results have not reached the device. A program may drop their handles and
/// wait at a barrier. Any thread may call these functions.
class PendingReductions {
public:
  static PendingReductions &get() {
    static auto &pending = *new PendingReductions;
    return pending;
  }

  /// Also forgets the reductions of destroyed groups, which no barrier can deliver.
  void add(const Group &group, c10::intrusive_ptr<c10d::Work> work) {
    std::vector<Entry> old; // Outlives the lock, since freeing a tensor may wait for Python's.
    const std::scoped_lock lock(mutex_);
    old.swap(all_);
    for (Entry &entry : old)
      if (!entry.group.expired())
        all_.push_back(std::move(entry));
    all_.push_back({WeakGroup(group), std::move(work)});
  }

  void remove(const c10d::Work *work) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(all_, [&](const Entry &entry) { return entry.work.get() == work; });
  }

  /// In the order in which they started.
  Works of(const Group &group) {
    const std::scoped_lock lock(mutex_);
    return select(all_, WeakGroup(group));
  }

  /// Those that its group started before \p work, if that is still pending.
  Works before(const c10d::Work *work) {
    const std::scoped_lock lock(mutex_);
    const auto own =
        std::ranges::find_if(all_, [&](const Entry &entry) { return entry.work.get() == work; });
    return own == all_.end() ? Works() : select({all_.begin(), own}, own->group);
  }

private:
  /// Lets a group be destroyed, but keeps a new one from taking its address.
  using WeakGroup = c10::weak_intrusive_ptr<torch::CustomClassHolder>;

  struct Entry {
    WeakGroup group;
    c10::intrusive_ptr<c10d::Work> work;
  };

  static Works select(std::span<const Entry> entries, const WeakGroup &group) {
    Works works;
    for (const Entry &entry : entries)
      if (entry.group == group)
        works.push_back(entry.work);
    return works;
  }

  std::mutex mutex_;
  std::vector<Entry> all_;
};

/// A reduction of copies on the host. The first call that finds it finished copies the results.
class Reduction final : public c10d::Work {
public:
  Reduction(c10::intrusive_ptr<Work> work, std::vector<at::Tensor> onHost,
            std::vector<at::Tensor> results)
      : Work(-1, work->retrieveOpType()), work_(std::move(work)), onHost_(std::move(onHost)),
        results_(std::move(results)),
        stream_(c10::cuda::getCurrentCUDAStream(results_.at(0).device().index())) {}

  bool isCompleted() override {
    const bool isFinished = work_->isCompleted();
    if (isFinished)
      deliver();
    return isFinished;
  }

  bool wait(std::chrono::milliseconds timeout) override {
    // After a failure too, which a later barrier must not raise again.
    const auto retire = c10::make_scope_exit([this] { PendingReductions::get().remove(this); });
    // Gloo may write the host's copies here, outside the inference mode in which they were made.
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    const bool isFinished = work_->wait(timeout);
    if (isFinished) {
      // Left to a barrier, an earlier reduction into the same tensor would overwrite this one.
      // The others keep their errors, and their callbacks may be waiting for this thread.
      for (const c10::intrusive_ptr<Work> &earlier : PendingReductions::get().before(this))
        if (anyOverlap(earlier->result(), results_))
          earlier->wait();
      deliver();
    }
    return isFinished;
  }

  c10::intrusive_ptr<c10::ivalue::Future> getFuture() override {
    // A future that knows its devices orders the streams of whoever waits for it.
    std::vector<c10::Device> devices;
    devices.reserve(results_.size());
    for (const at::Tensor &result : results_)
      devices.push_back(result.device());
    auto future = c10::make_intrusive<c10::ivalue::Future>(c10::ListType::ofTensors(), devices);
    work_->getFuture()->addCallback([self = c10::intrusive_ptr<Reduction>::reclaim_copy(this),
                                     future](c10::ivalue::Future &reduced) {
      try {
        reduced.waitAndThrow();
        const c10::cuda::CUDAStreamGuard guard(self->stream_);
        self->deliver();
        future->markCompleted(self->results_);
      } catch (const std::exception &) {
        future->setErrorIfNeeded(std::current_exception());
      }
      PendingReductions::get().remove(self.get());
    });
    return future;
  }

  bool isSuccess() const override { return work_->isSuccess(); }
  std::exception_ptr exception() const override { return work_->exception(); }
  std::vector<at::Tensor> result() override { return results_; }

private:
  /// Also orders the current stream after the copies, whichever thread made them.
  void deliver() {
    std::call_once(delivered_, [this] {
      const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
      const c10::cuda::CUDAStreamGuard guard(stream_);
      for (size_t i = 0; i < results_.size(); ++i)
        results_[i].copy_(onHost_[i]);
      copied_.record(stream_);
      PendingReductions::get().remove(this);
    });
    copied_.block(c10::cuda::getCurrentCUDAStream(stream_.device_index()));
  }

  c10::intrusive_ptr<Work> work_;
  std::vector<at::Tensor> onHost_, results_;
  c10::cuda::CUDAStream stream_;
  std::once_flag delivered_;
  c10::Event copied_{c10::kCUDA};
};

/// A barrier that also delivers the results of the reductions before it.
class Barrier final : public c10d::Work {
public:
  Barrier(c10::intrusive_ptr<Work> work, Works earlier)
      : Work(-1, work->retrieveOpType()), work_(std::move(work)), earlier_(std::move(earlier)) {}

  bool isCompleted() override {
    const bool isFinished = work_->isCompleted();
    if (isFinished && work_->isSuccess())
      waitForAll(earlier_);
    return isFinished;
  }

  bool wait(std::chrono::milliseconds timeout) override {
    const bool isFinished = work_->wait(timeout);
    if (isFinished)
      waitForAll(earlier_);
    return isFinished;
  }

  c10::intrusive_ptr<c10::ivalue::Future> getFuture() override {
    const c10::intrusive_ptr<c10::ivalue::Future> future = work_->getFuture();
    return future->then(
        [earlier = earlier_](c10::ivalue::Future &passed) {
          c10::IValue value = passed.value(); // Throws if the barrier failed.
          waitForAll(earlier);
          return value;
        },
        future->elementType());
  }

  bool isSuccess() const override { return work_->isSuccess(); }
  std::exception_ptr exception() const override { return work_->exception(); }
  std::vector<at::Tensor> result() override { return work_->result(); }

private:
  c10::intrusive_ptr<Work> work_;
  Works earlier_;
};

/// The process group of the call on top of the stack.
Group groupOf(const c10::OperatorHandle &op, const c10::Stack &stack) {
  const std::vector<c10::Argument> &parameters = op.schema().arguments();
  const auto group = std::ranges::find(parameters, "process_group", &c10::Argument::name);
  // Each call wraps the group in a new object.
  return stack.end()[group - parameters.end()].toObjectRef().getSlot(0).toCapsule();
}

std::vector<at::Tensor> tensorsIn(const c10::IValue &value) {
  std::vector<at::Tensor> all;
  forEachTensor(value, [&](const at::Tensor &tensor) { all.push_back(tensor); });
  return all;
}

void moveToHost(c10::IValue &value) {
  if (value.isList() && !isListOfTensors(value)) { // reduce_scatter takes a list of lists.
    c10::impl::GenericList lists(value.toList().elementType());
    for (c10::IValue list : value.toListRef()) {
      moveToHost(list);
      lists.push_back(std::move(list));
    }
    value = lists;
  }
  replaceTensors(value, [](const at::Tensor &tensor) { return tensor.cpu(); });
}

/// Each puts its results in its first argument, and returns a Work, after those results or alone.
void reduceOnHost(const c10::OperatorHandle &op, c10::Stack *stack) {
  const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
  const size_t first = stack->size() - op.schema().arguments().size();
  const c10::IValue results = (*stack)[first];
  const Group group = groupOf(op, *stack);
  for (size_t i = first; i < stack->size(); ++i)
    moveToHost((*stack)[i]);
  std::vector<at::Tensor> onHost = tensorsIn((*stack)[first]);
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
  if (op.schema().returns().size() == 2)
    (*stack)[first] = results;
  c10::intrusive_ptr<c10d::Work> work = c10::make_intrusive<Reduction>(
      stack->back().toCustomClass<c10d::Work>(), std::move(onHost), tensorsIn(results));
  PendingReductions::get().add(group, work);
  // Only this reduction has a future in Gloo, which delivers the results as soon as they exist.
  if (op.schema().name() == "c10d::allreduce_")
    work->getFuture();
  stack->back() = std::move(work);
}

/// Leaves other groups' reductions alone, since a peer may join those only after the barrier.
void deliverAtBarrier(const c10::OperatorHandle &op, c10::DispatchKeySet keys, c10::Stack *stack) {
  Works earlier = PendingReductions::get().of(groupOf(op, *stack));
  const c10::DispatchKeySet below(c10::DispatchKeySet::FULL_AFTER, c10::DispatchKey::BackendSelect);
  op.redispatchBoxed(keys & below, stack);
  if (op.schema().returns().empty()) // A monitored barrier is synchronous.
    waitForAll(earlier);
  else if (!earlier.empty())
    stack->back() = c10::intrusive_ptr<c10d::Work>(c10::make_intrusive<Barrier>(
        stack->back().toCustomClass<c10d::Work>(), std::move(earlier)));
}

class Silence final : public c10::WarningHandler {
  void process(const c10::Warning &) override {}
};

} // namespace

void installDistributed() {
  c10d::TimerRegistry()->Register(c10::kCUDA,
                                  [](c10::Device) { return std::make_unique<HostTimer>(); });
  Silence silence; // PyTorch warns that a kernel is replaced.
  const c10::WarningUtils::WarningHandlerGuard guard(&silence);
  static auto &library =
      *new torch::Library(torch::Library::IMPL, "c10d", c10::DispatchKey::CUDA, __FILE__, __LINE__);
  for (const char *name : {"allreduce_", "reduce_scatter_", "_reduce_scatter_base_",
                           "reduce_scatter_tensor_coalesced_"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<&reduceOnHost>());
  // A barrier may name either the CPU or a device, and this key comes before both.
  static auto &barriers = *new torch::Library(torch::Library::IMPL, "c10d",
                                              c10::DispatchKey::BackendSelect, __FILE__, __LINE__);
  for (const char *name : {"barrier", "monitored_barrier_"})
    barriers.impl(name, torch::CppFunction::makeFromBoxedFunction<&deliverAtBarrier>());
}

} // namespace cu2cpp::pytorch
