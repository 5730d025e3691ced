// Why device code stopped, and how faults are caught and put into words.
#pragma once

#include "errors/Notices.h"

#include <cu2cpp/abi.h>
#include <cuda_runtime_api.h>

#include <array>
#include <optional>
#include <string>

namespace cu2cpp::runtime {

class GuardedMemory;
class Launch;

/// Plain data, so that a signal handler can fill it in.
struct Failure {
  cudaError_t status;
  const char *name; ///< The diagnostic's.
  const char *message;
  Site site = {nullptr, 0};        ///< The kernel's stands in if the file is null.
  const char *condition = nullptr; ///< Of an assertion.
  const char *function = nullptr;  ///< That holds the assertion.
  std::optional<const void *> address = std::nullopt;
  /// Of a fault: its instruction, and then the calls that led to it. Zeros follow.
  std::array<uintptr_t, 8> code = {};
  uint3 block = {};
  unsigned fusedBlocks = 0;                   ///< It may also be one of this many that follow.
  std::optional<uint3> thread = std::nullopt; ///< Not known where threads run as a loop.
};

Failure outOfMemory();

/// The diagnostic, with its notes.
std::string describe(const Failure &failure, const Launch &launch);

/// From now on a fault in host code, if it ends the program, first calls `lastWords`.
void callBeforeFatalFault(void (*lastWords)());

/// From now on a fault in device code on the calling thread fails its launch. Any other fault goes
/// to the handler that the program had. The thread gets this signal stack unless it has one.
void catchFaults(const GuardedMemory &signalStack);
void releaseSignalStack(const GuardedMemory &signalStack);

} // namespace cu2cpp::runtime
