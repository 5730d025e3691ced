// Makes fibers, and tells the sanitizers and Valgrind about them.
#include "fibers/Fiber.h"

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_STACK_REGISTER(begin, end) 0
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

#include <algorithm>
#include <cfenv>
#include <cstddef>

// The library is built once, so it finds a sanitizer in the program at run time.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fakeStack, const void *bottom,
                                                  size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fakeStack, const void **bottom,
                                                   size_t *size);
[[gnu::weak]] void __asan_unpoison_memory_region(const void *begin, size_t size);
[[gnu::weak]] void *__tsan_get_current_fiber();
[[gnu::weak]] void *__tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void *fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void *fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(const void *key);
[[gnu::weak]] void __tsan_release(const void *key);
#pragma GCC visibility pop
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cu2cpp::runtime {
namespace {

namespace context = boost::context::detail;

bool underAsan() { return &__sanitizer_start_switch_fiber != nullptr; }
bool underTsan() { return &__tsan_switch_to_fiber != nullptr; }

/// Stack tops at one page offset would all fall in the same few cache sets.
size_t nextStagger() {
  constexpr size_t kLine = 64, kLines = 56, kStride = 5;
  thread_local size_t count = 0;
  return count++ * kStride % kLines * kLine;
}

} // namespace

const bool Fiber::sanitized = underAsan() || underTsan();

Fiber::Fiber() {
  static_assert(offsetof(Fiber, suspended_) == 0, "park() relies on it");
  if (underTsan())
    tsanFiber_ = __tsan_get_current_fiber();
}

Fiber::Fiber(size_t stackBytes, void (*body)())
    : body_(body), stack_(std::in_place, stackBytes), asanBottom_(stack().begin()),
      asanSize_(stackBytes),
      valgrindStack_(VALGRIND_STACK_REGISTER(stack().begin(), stack().begin() + stackBytes)) {
  if (underTsan())
    tsanFiber_ = __tsan_create_fiber(0);
  // switchTo() can resume only a fiber that has suspended itself, so run it up to that point.
  const size_t usable = stackBytes - nextStagger();
  suspended_ =
      context::jump_fcontext(context::make_fcontext(stack().begin() + usable, usable, &start), this)
          .fctx;
}

Fiber::~Fiber() {
  if (!stack_)
    return;
  VALGRIND_STACK_DEREGISTER(valgrindStack_);
  if (underAsan())
    __asan_unpoison_memory_region(asanBottom_, asanSize_);
  if (underTsan())
    __tsan_destroy_fiber(tsanFiber_);
}

void Fiber::start(Transfer maker) {
  Fiber &self = *static_cast<Fiber *>(maker.data);
  context::jump_fcontext(maker.fctx, nullptr);
  self.finishAnnotatedSwitch(nullptr);
  // The host's rounding mode and its flushing of denormals must not reach device code.
  std::fesetenv(FE_DFL_ENV);
  self.body_();
}

#ifdef __x86_64__
// The processor expects a return to go to where the previous fiber called from, and is wrong
// whenever that is another barrier. It predicts a jump well, which more than halves the cost.
[[gnu::naked]] Fiber::Transfer Fiber::park(Transfer /*from*/) {
  asm("mov %rdi, (%rsi)\n" // suspended_ is the first member.
      "pop %rcx\n"
      "jmp *%rcx");
}
#else
Fiber::Transfer Fiber::park(Transfer from) {
  static_cast<Fiber *>(from.data)->suspended_ = from.fctx;
  return from;
}
#endif

void Fiber::switchWithAnnotations(Fiber &next) {
  void *fakeStack = nullptr;
  next.resumedBy_ = this;
  if (underAsan())
    __sanitizer_start_switch_fiber(&fakeStack, next.asanBottom_, next.asanSize_);
  if (underTsan())
    __tsan_switch_to_fiber(next.tsanFiber_, 0);
  context::ontop_fcontext(next.suspended_, this, &park);
  finishAnnotatedSwitch(fakeStack);
}

void Fiber::finishAnnotatedSwitch(void *fakeStack) {
  // This is also how we learn the bounds of an OS thread's stack.
  if (underAsan())
    __sanitizer_finish_switch_fiber(fakeStack, &resumedBy_->asanBottom_, &resumedBy_->asanSize_);
}

bool FiberPool::grow() try {
  idle_.push_back(&all_.emplace_back(stackBytes_, body_));
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

size_t FiberPool::estimateResidentBytes() const {
  // A prime, so that the sample does not fall on the same lane of each warp.
  const size_t samples = std::min<size_t>(all_.size(), 7);
  size_t bytes = 0;
  for (size_t i = 0; i < samples; ++i)
    bytes += all_[i * all_.size() / samples].stack().residentBytes() * all_.size() / samples;
  return bytes;
}

void publishToSanitizer(const void *key) {
  if (underTsan())
    __tsan_release(key);
}

void receiveFromSanitizer(const void *key) {
  if (underTsan())
    __tsan_acquire(key);
}

} // namespace cu2cpp::runtime
