// The kernels that call load and store callbacks.
#include "Callbacks.h"
#include "common/Work.h"

#include <cu2cpp/parallel/parts.h>

#include <cstdlib>

namespace cu2cpp::fft {

bool CallbackStages::stage(Stage &made, Callback callback, Side &side, bool real) {
  const Layout packed = shape_.packedLayout(real, false);
  void *copy = std::malloc(shape_.batch * packed.distance * shape_.elementBytes(real));
  copies_.emplace_back(copy, &std::free);
  made = {callback, std::exchange(side, {copy, packed}), copy};
  return copy;
}

template <bool Stores, class T>
void CallbackStages::queueAs(const Stage &stage, size_t rowLength) const {
  const auto callOne = [=, shape = shape_](size_t index) {
    const auto &[callback, given, copy] = stage;
    const size_t offset =
        shape.rowOffset(given.layout, index / rowLength) + index % rowLength * given.layout.stride;
    T &element = static_cast<T *>(copy)[index];
    if constexpr (Stores)
      reinterpret_cast<void (*)(void *, size_t, T, void *, void *)>(callback.routine)(
          given.data, offset, element, callback.info, nullptr);
    else
      element = reinterpret_cast<T (*)(void *, size_t, void *, void *)>(callback.routine)(
          given.data, offset, callback.info, nullptr);
  };
  parallel::forEach(stream_, shape_.rows() * rowLength, callOne);
}

template <bool Stores> void CallbackStages::queue(const Stage &stage, bool real) const {
  if (real && shape_.isDouble())
    queueAs<Stores, double>(stage, shape_.n[2]);
  else if (real)
    queueAs<Stores, float>(stage, shape_.n[2]);
  else if (shape_.isDouble())
    queueAs<Stores, double2>(stage, shape_.bins());
  else
    queueAs<Stores, float2>(stage, shape_.bins());
}

bool CallbackStages::prepare(Callback load, Side &input, Callback store, Side &output) {
  if ((load.routine && !stage(loads_, load, input, shape_.realInput())) ||
      (store.routine && !stage(stores_, store, output, shape_.realOutput())))
    return false;
  if (load.routine)
    queue<false>(loads_, shape_.realInput());
  return true;
}

bool CallbackStages::finish() {
  if (stores_.copy)
    queue<true>(stores_, shape_.realOutput());
  // Work that does nothing keeps the copies until the stream or the graph is done with them.
  return copies_.empty() || submit(stream_, [kept = copies_] {});
}

} // namespace cu2cpp::fft
