// Puts events, and waits for them, into queues.
#include "queues/Event.h"

namespace cu2cpp::runtime {
namespace {

struct Timestamp : Task {
  void run() const override { time = std::chrono::steady_clock::now(); }
  mutable Event::Time time; ///< Never in a graph, so written once.
};

} // namespace

void recordEvent(Event &event, Stream &stream) {
  Event::Record record;
  record.mark = endOf(stream.queue);
  if ((event.flags & cudaEventDisableTiming) == 0) {
    const auto stamp = std::make_shared<Timestamp>();
    record.time = {stamp, &stamp->time};
    // Programs time host code with events too, so an idle stream's must not rest in its queue.
    if (isReached(record.mark))
      stamp->run();
    else
      record.mark = submit(stream.queue, stamp);
  }
  event.setLatest(std::move(record));
}

void awaitEvent(const Event &event, Stream &stream) {
  const Mark recorded = event.latest().mark;
  if (!recorded.queue)
    return;
  submitNothing(stream.queue);
  submitWait(stream.queue, recorded);
}

} // namespace cu2cpp::runtime
