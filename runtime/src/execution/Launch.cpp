// Keeps the arguments of a launch, and runs it with its descendants.
#include "execution/Launch.h"

#include "errors/Errors.h"
#include "errors/Notices.h"
#include "execution/Dispatcher.h"
#include "execution/Grid.h"
#include "execution/Running.h"
#include "memory/SymbolWindows.h"
#include "profile/Profiler.h"

#include <cstring>

namespace cu2cpp::runtime {
namespace {

std::string toText(dim3 size) { return toString(uint3{size.x, size.y, size.z}); }

Activity activityOf(const Grid &grid) {
  const Launch &launch = grid.launch();
  return {.name = launch.kernel().name,
          .category = "kernel",
          .place = toString(launch.kernel().site),
          .form = nameOf(grid.form()),
          .whyNotFaster = whyNotFaster(grid.form()),
          .shape =
              "<<<" + toText(launch.shape().grid) + ", " + toText(launch.shape().block) + ">>>"};
}

} // namespace

Launch::Launch(const void *function, const Kernel &kernel, const LaunchShape &shape,
               void **arguments)
    : function_(function), kernel_(kernel), shape_(shape), arguments_(kernel.argumentBytes) {
  for (unsigned i = 0; i < kernel.parameterCount; ++i)
    std::memcpy(arguments_.data() + kernel.parameters[i].offset, arguments[i],
                kernel.parameters[i].size);
}

TaskPtr Launch::copy() const {
  cudaGraphNodeParams node{};
  describe(node);
  return std::make_shared<const Launch>(function_, kernel_, shape_, node.kernel.kernelParams);
}

void Launch::run() const {
  std::vector<TaskPtr> pending;
  runAlone(pending);
  // A loop, because a chain of tail launches can be of any length.
  while (!pending.empty() && stickyError() == cudaSuccess) {
    const TaskPtr child = std::move(pending.back());
    pending.pop_back();
    if (const auto *launch = dynamic_cast<const Launch *>(child.get()))
      launch->runAlone(pending);
    else
      child->run();
  }
}

void Launch::runAlone(std::vector<TaskPtr> &pending) const {
  if (!hasSymbolWindows())
    return runAsGiven(pending);
  // The kernel may name a variable too, so a pointer to one, even in a struct, must lead there.
  cudaGraphNodeParams node{};
  describe(node);
  Launch own(function_, kernel_, shape_, node.kernel.kernelParams);
  for (size_t at = 0; at + sizeof(void *) <= own.arguments_.size(); at += sizeof(void *)) {
    std::byte *word = nullptr;
    std::memcpy(static_cast<void *>(&word), &own.arguments_[at], sizeof word);
    word = pastWindow(word, runningOrigin().owner.context);
    std::memcpy(&own.arguments_[at], static_cast<void *>(&word), sizeof word);
  }
  own.runAsGiven(pending);
}

void Launch::runAsGiven(std::vector<TaskPtr> &pending) const {
  Grid grid(*this);
  {
    const RunningGrid listed(grid);
    const Measurement measurement([&] { return activityOf(grid); });
    runGrid(grid);
  }
  if (grid.status() != cudaSuccess)
    setStickyError(grid.status());
  grid.children().pushTo(pending);
}

void Launch::describe(cudaGraphNodeParams &node) const {
  std::call_once(described_, [this] {
    for (unsigned i = 0; i < kernel_.parameterCount; ++i)
      argumentAddresses_.push_back(const_cast<std::byte *>(arguments()) +
                                   kernel_.parameters[i].offset);
  });
  node.type = cudaGraphNodeTypeKernel;
  node.kernel = {.func = const_cast<void *>(function_),
                 .gridDim = shape_.grid,
                 .blockDim = shape_.block,
                 .sharedMemBytes = unsigned(shape_.sharedBytes),
                 .kernelParams = argumentAddresses_.data(),
                 .extra = nullptr};
}

} // namespace cu2cpp::runtime
