// thrust::cuda_cub::stream, with which a library asks a policy for its stream.
#pragma once

#include <thrust/execution_policy.h>
