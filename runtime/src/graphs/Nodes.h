// Turns the parameters that a program gives for a node into its work, and back.
#pragma once

#include "graphs/Graph.h"

namespace cu2cpp::runtime {

cudaGraphNodeParams parametersOf(const Node &node);

/// Gives the node new parameters, which must be of its type.
cudaError_t setParameters(Node &node, cudaGraphNodeParams *parameters);

} // namespace cu2cpp::runtime
