// Exits with a failure if launches leak memory, or if two long blocks do not run side by side.
#include <sys/resource.h>

__global__ void meet(int *total) { atomicAdd(total, __syncthreads_count(1)); }

// With no waiting loop in sight, the runtime can only succeed by using two threads.
__global__ void overlap(long long *times, long long cycles) {
  const long long start = times[2 * blockIdx.x] = clock64();
  while ((times[2 * blockIdx.x + 1] = clock64()) - start < cycles) {
  }
}

long peakKilobytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main() {
  long long *times;
  cudaMallocManaged(&times, 4 * sizeof *times);
  long before = 0;
  for (int round = 0; round < 3000; round++) {
    meet<<<2, 256>>>((int *)times);
    cudaDeviceSynchronize();
    if (round == 100)
      before = peakKilobytes();
  }
  if (peakKilobytes() > before + 8192)
    return puts("memory grows with the number of launches"), 1;

  // The first launches teach the runtime that this kernel is short.
  for (int round = 0; round < 20; round++)
    overlap<<<2, 1>>>(times, 0);
  overlap<<<2, 1>>>(times, 1'000'000'000);
  cudaDeviceSynchronize();
  if (times[2] >= times[1] || times[0] >= times[3])
    return puts("the blocks ran one after the other"), 1;
}
