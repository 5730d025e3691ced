// Turns signals, failed assertions and traps in device code into failed launches.
#include "launch/Failure.h"

#include "fibers/GuardedMemory.h"
#include "launch/Launch.h"
#include "launch/Worker.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <sstream>

namespace cu2cpp::runtime {
namespace {

constexpr std::array kFaultSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
std::array<struct sigaction, NSIG> programsHandlers;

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

void onFault(int signal, siginfo_t *info, void *context) {
  const bool wasSent = info->si_code <= 0;
  if (runningGrid != nullptr && !wasSent)
    abandonWork(failureFor(signal, *info));

  const struct sigaction &theirs = programsHandlers[signal];
  if (theirs.sa_handler == SIG_DFL || theirs.sa_handler == SIG_IGN ||
      (theirs.sa_flags & SA_RESETHAND) != 0) {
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

std::string toString(Site site) {
  return site.file == nullptr ? "cu2cpp" : std::string(site.file) + ':' + std::to_string(site.line);
}

std::string toString(uint3 index) {
  return '(' + std::to_string(index.x) + ',' + std::to_string(index.y) + ',' +
         std::to_string(index.z) + ')';
}

std::string describe(const Failure &failure, const Launch &launch) {
  const Kernel &kernel = launch.kernel();
  std::string text = headline(failure, kernel.site) + toString(kernel.site) +
                     ": note: in kernel '" + kernel.name + "', block " + toString(failure.block);
  if (failure.fusedBlocks > 0)
    text += " or one of the next " + std::to_string(failure.fusedBlocks);
  if (failure.thread)
    text += ", thread " + toString(*failure.thread);
  if (launch.shape().site.file != nullptr)
    text += '\n' + toString(launch.shape().site) + ": note: launched here";
  return text + '\n';
}

void catchFaults(const GuardedMemory &signalStack) {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);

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
