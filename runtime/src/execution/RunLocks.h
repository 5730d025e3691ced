// The locks under which a lowered kernel adds to a run of addresses with plain instructions. That
// is atomic only against others that take the lock, and so it is done only while one grid runs.
#pragma once

namespace cu2cpp::runtime {

/// Lives while a grid runs. If another grid is making plain additions, it waits until they are
/// made.
class CountedGrid {
public:
  CountedGrid();
  ~CountedGrid();
  CountedGrid(const CountedGrid &) = delete;
  CountedGrid &operator=(const CountedGrid &) = delete;
};

} // namespace cu2cpp::runtime
