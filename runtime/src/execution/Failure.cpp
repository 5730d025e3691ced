// Turns signals, failed assertions and traps in device code into failed launches.
#include "execution/Failure.h"

#include "execution/Launch.h"
#include "execution/Worker.h"
#include "fibers/GuardedMemory.h"
#include "memory/SymbolWindows.h"
#include "system/SourceLines.h"

#include <unwind.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <utility>

namespace cu2cpp::runtime {
namespace {

constexpr std::array kFaultSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
std::array<struct sigaction, NSIG> programsHandlers;
std::atomic<void (*)()> beforeFatalFault;

Failure failureFor(int signal, const siginfo_t &info) {
  if (signal == SIGFPE)
    return {cudaErrorLaunchFailure, "arithmetic-fault", "an arithmetic instruction trapped"};
  if (signal == SIGILL || signal == SIGTRAP)
    return {cudaErrorIllegalInstruction, "illegal-instruction",
            "illegal instruction; the code may have been built for another processor"};
  if (isStackOverflow(info.si_addr))
    return {cudaErrorIllegalAddress, "stack-overflow", "a thread's stack overflowed"};
  Failure failure = {cudaErrorIllegalAddress, "illegal-address", "illegal memory access"};
  if (info.si_code != SI_KERNEL) // Which gives no address.
    failure.address = info.si_addr;
  return failure;
}

/// Fills in the instruction that raised the signal being handled, and the calls that led to it.
void traceFault(Failure &failure) {
  struct Walk {
    Failure &failure;
    size_t depth = 0;
  } walk = {failure};
  const auto step = [](_Unwind_Context *frame, void *data) {
    Walk &walk = *static_cast<Walk *>(data);
    int wasInterrupted = 0;
    const uintptr_t pc = _Unwind_GetIPInfo(frame, &wasInterrupted);
    // The handler's own frames come first. A return address lies just past its call.
    if (wasInterrupted != 0 || walk.depth != 0)
      walk.failure.code[walk.depth++] = wasInterrupted != 0 ? pc : pc - 1;
    return walk.depth < walk.failure.code.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(step, &walk);
}

/// The failure whose stack is being walked. Device code may have damaged it.
thread_local const Failure *tracedFailure = nullptr;

[[noreturn]] void failByFault(int signal, const siginfo_t &info) {
  if (const Failure *first = std::exchange(tracedFailure, nullptr))
    abandonWork(*first);
  Failure failure = failureFor(signal, info);
  tracedFailure = &failure;
  traceFault(failure);
  tracedFailure = nullptr;
  abandonWork(failure);
}

void onFault(int signal, siginfo_t *info, void *context) {
  const bool wasSent = info->si_code <= 0;
  if (signal == SIGSEGV && !wasSent && mendWindowFault(info->si_addr))
    return;
  if (runningGrid != nullptr && !wasSent)
    failByFault(signal, *info);

  const struct sigaction &theirs = programsHandlers[signal];
  if (theirs.sa_handler == SIG_DFL || theirs.sa_handler == SIG_IGN ||
      (theirs.sa_flags & SA_RESETHAND) != 0) {
    if (const auto lastWords = beforeFatalFault.load(); lastWords && theirs.sa_handler == SIG_DFL)
      lastWords();
    // A faulting instruction runs again when we return, and then meets the program's action.
    sigaction(signal, &theirs, nullptr);
    if (wasSent || signal == SIGTRAP)
      raise(signal);
  } else if ((theirs.sa_flags & SA_SIGINFO) != 0) {
    theirs.sa_sigaction(signal, info, context);
  } else {
    theirs.sa_handler(signal);
  }
}

void installHandlers() {
  struct sigaction action = {};
  action.sa_sigaction = &onFault;
  // The handler leaves by a switch of fibers, which would not unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kFaultSignals)
    sigaction(signal, &action, &programsHandlers[signal]);
}

void installFaultHandlers() {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
}

/// The line of the access, where there is line information; otherwise the kernel's.
Site siteOfFault(const Failure &failure, const Kernel &kernel) {
  for (const uintptr_t pc : failure.code) {
    const Site site = pc != 0 ? userSiteAt(pc) : Site{};
    if (site.file == nullptr)
      continue;
    // Debug information spells paths in full. The notes spell them as the compiler was given them.
    const bool inKernelsFile =
        std::string_view(site.file).ends_with(std::string("/") + kernel.site.file);
    return {inKernelsFile ? kernel.site.file : site.file, site.line};
  }
  return kernel.site;
}

std::string headline(const Failure &failure, Site fallback) {
  std::ostringstream text;
  text << toString(failure.site.file != nullptr ? failure.site : fallback) << ": error: ";
  if (failure.condition != nullptr)
    text << "Assertion `" << failure.condition << "` failed in " << failure.function;
  else
    text << failure.message;
  if (failure.address)
    text << " at address 0x" << std::hex << reinterpret_cast<uintptr_t>(*failure.address);
  text << " [" << failure.name << "]\n";
  return text.str();
}

[[noreturn]] void fail(const Failure &failure) {
  if (runningGrid != nullptr)
    abandonWork(failure);
  std::fputs(headline(failure, {}).c_str(), stderr);
  std::abort();
}

} // namespace

Failure outOfMemory() {
  return {cudaErrorLaunchOutOfResources, "out-of-memory",
          "there is no memory for the stacks of the kernel's threads"};
}

std::string describe(const Failure &failure, const Launch &launch) {
  const Kernel &kernel = launch.kernel();
  std::string text = headline(failure, siteOfFault(failure, kernel)) + toString(kernel.site) +
                     ": note: in kernel '" + kernel.name + "', block " + toString(failure.block);
  if (failure.fusedBlocks > 0)
    text += " or one of the next " + std::to_string(failure.fusedBlocks);
  if (failure.thread)
    text += ", thread " + toString(*failure.thread);
  if (launch.shape().site.file != nullptr)
    text += '\n' + toString(launch.shape().site) + ": note: launched here";
  return text + '\n';
}

void callBeforeFatalFault(void (*lastWords)()) {
  beforeFatalFault = lastWords;
  installFaultHandlers();
}

void catchFaults(const GuardedMemory &signalStack) {
  installFaultHandlers();

  sigset_t faults;
  sigemptyset(&faults);
  for (const int signal : kFaultSignals)
    sigaddset(&faults, signal);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);

  stack_t stack;
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = signalStack.begin(), .ss_flags = 0, .ss_size = signalStack.size()};
    sigaltstack(&stack, nullptr);
  }
}

void releaseSignalStack(const GuardedMemory &signalStack) {
  stack_t stack;
  sigaltstack(nullptr, &stack);
  if (stack.ss_sp == signalStack.begin()) {
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
  }
}

} // namespace cu2cpp::runtime

void cu2cpp::v1::failAssertion(const char *condition, const char *file, unsigned line,
                               const char *function) {
  runtime::Failure failure{cudaErrorAssert, "assert", nullptr, {file, line}, condition, function};
  // A loop over threads sets it ahead of any call such as this.
  failure.thread = builtin::threadIdx;
  runtime::fail(failure);
}

void cu2cpp::v1::failLaunch(const char *message, const char *name, Site site) {
  runtime::fail({cudaErrorLaunchFailure, name, message, site});
}
