// Spreads a grid over the cores.
#pragma once

namespace cu2cpp::runtime {

class Grid;

/// Runs all blocks of the grid, on the calling thread and on whichever workers of our oneTBB arena
/// come to help. It never waits for a worker to come, so a busy oneTBB cannot stall it.
void runGrid(Grid &grid);

} // namespace cu2cpp::runtime
