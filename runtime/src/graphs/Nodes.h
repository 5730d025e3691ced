// Turns the parameters that a program gives for a node into its work, and back.
#pragma once

#include "graphs/Graph.h"

namespace cu2cpp::runtime {

cudaGraphNodeParams parametersOf(const Node &node);

/// The work that new parameters, which must be of the node's type, would give it.
cudaError_t makeNewWork(const Node &node, cudaGraphNodeParams *parameters, Work &work);

/// Whether the graph has a conditional handle that no node tests.
bool hasUnusedCondition(const Graph &graph);

} // namespace cu2cpp::runtime
