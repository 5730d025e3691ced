#!/usr/bin/env bash
# Our back end enters Thrust through headers that Thrust includes itself, so their order matters.
source "$(dirname "$0")/common.bash"
read -ra package <<<"$(pkg-config --cflags cu2cpp)"

# Each of these reaches it along another path.
for first in device_ptr execution_policy fill iterator/zip_iterator; do
  echo "#include <thrust/$first.h>" >first.cpp
  quiet g++ -fsyntax-only "${package[@]}" -include cuda_runtime.h first.cpp
done

# Programs count on what NVIDIA's headers bring along.
cat >brought.cu <<'CUDA'
#include <thrust/sort.h>
int main() {
  int *data;
  cudaMallocManaged(&data, 9 * sizeof *data);
  thrust::sequence(thrust::device, data, data + 9);
  thrust::copy_n(thrust::device, thrust::make_constant_iterator(2), 8, data + 1);
  thrust::sort(thrust::device, data, data + 9, thrust::greater<int>());
  return data[8] != 0 || *thrust::max_element(thrust::device, data, data + 9) != 2;
}
CUDA
quiet cu2cc -G brought.cu --run
quiet cu2cc -G -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB brought.cu -ltbb --run
