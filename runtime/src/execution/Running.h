// The grids that are running now. On a terminal, a slow one gets progress lines.
#pragma once

#include <boost/intrusive/list_hook.hpp>

#include <chrono>
#include <functional>

namespace cu2cpp::runtime {

class Grid;

/// Lists the grid for as long as it lives.
struct RunningGrid : boost::intrusive::list_base_hook<> {
  explicit RunningGrid(const Grid &grid);
  ~RunningGrid();
  RunningGrid(const RunningGrid &) = delete;
  RunningGrid &operator=(const RunningGrid &) = delete;

  const Grid &grid;
  // Only where progress is shown.
  std::chrono::steady_clock::time_point start;
  std::chrono::seconds nextReport{3};
};

/// Whether stderr is a terminal, and notices are wanted.
bool showsProgress();

void forEachRunningGrid(const std::function<void(const Grid &)> &visit);

/// For the handler of Ctrl-C.
void sayInterruptedKernels();

} // namespace cu2cpp::runtime
