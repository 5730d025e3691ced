// Which changes an executable graph can take without being instantiated again.
#pragma once

#include "graphs/Graph.h"

namespace cu2cpp::runtime {

/// Whether a node of an executable may do `next` in place of `current`, which has the same type.
bool canUpdate(const Work &current, const Work &next);

/// Finds the first way in which `next` differs from `current` that an update cannot bridge.
cudaGraphExecUpdateResultInfo compare(const Graph &current, const Graph &next);

/// After an update, nodes keep their state and are still named by those of the first graph. `to`
/// is a clone of a graph for which compare() has succeeded.
void carryOver(const Graph &from, const Graph &to);

} // namespace cu2cpp::runtime
