// Turns a crash, a stack overflow or a lack of memory into a report that names a source line.
#include "Frontend/CrashRecovery.h"

#include "Frontend/Limits.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/thread.h"

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>

namespace cu2cpp {
namespace {

constexpr size_t kSignalStackBytes = size_t(128) << 10;
/// How far past the end of the stack an overflowing frame may reach.
constexpr size_t kOverflowSlack = size_t(1) << 20;
/// Given up when memory runs out, so that the report can be made.
constexpr size_t kReserveBytes = size_t(8) << 20;

enum Ending : uint8_t { kRunning, kSignalled, kOverflowed, kOutOfMemory, kGaveUp };

struct Recovery {
  sigjmp_buf exit;
  uintptr_t stackTop = 0;
  int signal = 0;
  std::string cause;
  const clang::Preprocessor *preprocessor = nullptr;
  const clang::SourceManager *sources = nullptr;
  clang::SourceLocation location;
};

thread_local Recovery *active = nullptr;

[[noreturn]] void leave(Ending ending) {
  if (!active)
    std::abort();
  siglongjmp(std::exchange(active, nullptr)->exit, ending);
}

void onSignal(int number, siginfo_t *info, void *) {
  if (!active) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  active->signal = number;
  const uintptr_t depth = active->stackTop - reinterpret_cast<uintptr_t>(info->si_addr);
  leave(number == SIGSEGV && depth < kStackBytes + kOverflowSlack ? kOverflowed : kSignalled);
}

void installHandlers() {
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(number, &action, nullptr);
  std::set_new_handler([] { leave(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { leave(kOutOfMemory); });
}

Fault describe(Ending ending, const Recovery &recovery) {
  Fault fault = {ending == kSignalled, recovery.cause, "", 0, 0};
  if (ending == kOverflowed)
    fault.cause = "the code is nested too deeply; split the expression or statement";
  else if (ending == kOutOfMemory)
    fault.cause = "this code needs more memory than the process may have";
  else if (fault.cause.empty())
    fault.cause = strsignal(recovery.signal);

  clang::SourceLocation location = recovery.location;
  if (recovery.preprocessor && recovery.preprocessor->getCurrentFileLexer())
    location = static_cast<clang::Lexer *>(recovery.preprocessor->getCurrentFileLexer())
                   ->getSourceLocation();
  if (location.isValid()) {
    const clang::PresumedLoc place = recovery.sources->getPresumedLoc(location);
    fault.file = place.isValid() ? place.getFilename() : "";
    fault.line = place.isValid() ? place.getLine() : 0;
    fault.column = place.isValid() ? place.getColumn() : 0;
  }
  return fault;
}

Ending runUntilFault(const std::function<void()> &work, Recovery &recovery) {
  if (const int ending = sigsetjmp(recovery.exit, 1))
    return static_cast<Ending>(ending);
  recovery.stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  active = &recovery;
  try {
    work();
  } catch (const std::exception &error) {
    workingOnNothing(); // The stack has been unwound.
    recovery.cause = error.what();
    leave(kSignalled);
  }
  active = nullptr;
  return kRunning;
}

} // namespace

std::optional<Fault> runWithCrashRecovery(const std::function<void()> &work) {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
  const auto signalStack = std::make_unique_for_overwrite<char[]>(kSignalStackBytes);
  auto reserve = std::make_unique_for_overwrite<char[]>(kReserveBytes);
  Recovery recovery;
  Ending ending = kRunning;
  llvm::thread(std::optional<unsigned>(kStackBytes), [&] {
    stack_t stack = {};
    stack.ss_sp = signalStack.get();
    stack.ss_size = kSignalStackBytes;
    sigaltstack(&stack, nullptr);
    ending = runUntilFault(work, recovery);
  }).join();
  reserve.reset();
  return ending == kRunning ? std::nullopt : std::optional(describe(ending, recovery));
}

void giveUp(const std::string &cause) {
  if (active)
    active->cause = cause;
  leave(kGaveUp);
}

void workingOn(const clang::Preprocessor &preprocessor) {
  workingOn(preprocessor.getSourceManager(), {});
  if (active)
    active->preprocessor = &preprocessor;
}

void workingOn(const clang::SourceManager &sources, clang::SourceLocation location) {
  workingOnNothing();
  if (active) {
    active->sources = &sources;
    active->location = location;
  }
}

void workingOnNothing() {
  if (active) {
    active->preprocessor = nullptr;
    active->location = {};
  }
}

} // namespace cu2cpp
