// thrust::cuda::par and par_nosync.
#pragma once

#include <thrust/execution_policy.h>
