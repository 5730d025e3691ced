// Parallel loops and reports for the libraries.
#include "common/Work.h"

#include <boost/context/fiber.hpp>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdio>

namespace cu2cpp {

void forRanges(size_t count, size_t grain, const RangeWork &work) {
  if (count == 0)
    return;
  if (count <= grain)
    return work(0, count);
  // Never destroyed: streams may still be running while the program exits.
  static auto *const kArena = new tbb::task_arena(workerThreads());
  kArena->execute([&] {
    tbb::parallel_for(
        tbb::blocked_range<size_t>(0, count, std::max<size_t>(grain, 1)),
        [&](const auto &range) { compute([&] { work(range.begin(), range.end()); }); });
  });
}

void onLargeStack(const std::function<void()> &work) {
  namespace context = boost::context;
  constexpr size_t kBytes = size_t(32) << 20;
  context::fiber(std::allocator_arg, context::fixedsize_stack(kBytes),
                 [&](context::fiber &&caller) {
                   work();
                   return std::move(caller);
                 })
      .resume();
}

void reportUnsupported(std::string_view feature) {
  std::fprintf(stderr, "cu2cpp: error: %.*s is not supported by cu2cpp [unsupported]\n",
               int(feature.size()), feature.data());
}

} // namespace cu2cpp
