// 1000 tiny launches and one wait, so the printed ms is microseconds per launch.
#include "common.h"

using namespace bench;

__global__ void increment(int n, int *counters) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    counters[i] += 1;
}

int main() {
  const int launches = 1000, blocks = 4, threads = 64, n = blocks * threads;
  DeviceArray<int> counters(n);
  const auto run = [&] {
    for (int i = 0; i < launches; ++i)
      increment<<<blocks, threads>>>(n, counters.get());
    finish();
  };
  return measure("launch_latency", run, [&] { return counters.read() == Ints(n, launches); });
}
