// Runs a program's load and store callbacks. They are device code, so they run in kernels before
// and after the transform, which then works on packed copies.
#pragma once

#include "Transform.h"

#include <vector>

namespace cu2cpp::fft {

struct Callback {
  void *routine = nullptr, *info = nullptr;
};

/// The work around one run of a transform. A null callback changes and queues nothing.
class CallbackStages {
public:
  CallbackStages(const Shape &shape, cudaStream_t stream) : shape_(shape), stream_(stream) {}

  /// Points each side that has a callback at a copy, and queues the loads. Fails, with nothing
  /// queued, if memory runs out.
  bool prepare(Callback load, Side &input, Callback store, Side &output);
  /// Queues the stores. Call it after queueing the transform.
  bool finish();

private:
  /// One side as the program has it, and its packed copy.
  struct Stage {
    Callback callback;
    Side given{};
    void *copy = nullptr;
  };

  bool stage(Stage &made, Callback callback, Side &side, bool real);
  template <bool Stores> void queue(const Stage &stage, bool real) const;
  template <bool Stores, class T> void queueAs(const Stage &stage, size_t rowLength) const;

  Shape shape_;
  cudaStream_t stream_;
  Stage loads_, stores_;
  std::vector<std::shared_ptr<void>> copies_;
};

} // namespace cu2cpp::fft
