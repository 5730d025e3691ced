// A stack and the place where its code is suspended. A fiber stays on the OS thread that made it.
#pragma once

#include "fibers/GuardedMemory.h"

#include <boost/context/detail/fcontext.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace cu2cpp::runtime {

/// Built on Boost.Context's bare switch, because its fiber class unwinds a stack before dropping
/// it, and the stack of a thread that has faulted cannot be unwound.
class Fiber {
public:
  /// Stands for the calling OS thread's own stack.
  Fiber();
  /// When first switched to, calls `body`, which must not return.
  Fiber(size_t stackBytes, void (*body)());
  ~Fiber();
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// Suspends this fiber, which must be the running one, and resumes `next`. Saves the
  /// callee-saved registers and, on x86-64, the floating-point mode. In tail position it returns
  /// straight into the other fiber's caller, which keeps returns predictable.
  void switchTo(Fiber &next) {
    if (sanitized) [[unlikely]]
      return switchWithAnnotations(next);
    boost::context::detail::ontop_fcontext(next.suspended_, this, &park);
  }

  /// Not for the fiber that stands for an OS thread.
  const GuardedMemory &stack() const { return *stack_; } // NOLINT(*-unchecked-optional-access)

private:
  using Transfer = boost::context::detail::transfer_t;

  static Transfer park(Transfer from);
  static void start(Transfer maker);
  void switchWithAnnotations(Fiber &next);
  void finishAnnotatedSwitch(void *fakeStack);

  /// Whether the program runs under AddressSanitizer or ThreadSanitizer.
  static const bool sanitized;

  boost::context::detail::fcontext_t suspended_ = nullptr;
  void (*body_)() = nullptr;
  std::optional<GuardedMemory> stack_;
  const void *asanBottom_ = nullptr;
  size_t asanSize_ = 0;
  Fiber *resumedBy_ = nullptr;
  void *tsanFiber_ = nullptr;
  unsigned valgrindStack_ = 0;
};

/// Idle fibers with one body. The latest given back is the next taken.
class FiberPool {
public:
  FiberPool(size_t stackBytes, void (*body)()) : stackBytes_(stackBytes), body_(body) {}

  bool empty() const { return idle_.empty(); }
  /// Adds an idle fiber, or returns false if there is no memory for one.
  bool grow();
  Fiber &take() {
    Fiber &fiber = *idle_.back();
    idle_.pop_back();
    return fiber;
  }
  void giveBack(Fiber &fiber) { idle_.push_back(&fiber); }
  size_t capacity() const { return all_.size(); }
  /// How much of the stacks is in memory, going by a sample of them.
  size_t estimateResidentBytes() const;

private:
  size_t stackBytes_;
  void (*body_)();
  std::deque<Fiber> all_;
  std::vector<Fiber *> idle_;
};

/// Tell ThreadSanitizer, which does not see the runtime's atomics, that what a thread did before
/// publish(key) comes before what another does after receive(key).
void publishToSanitizer(const void *key);
void receiveFromSanitizer(const void *key);

} // namespace cu2cpp::runtime
