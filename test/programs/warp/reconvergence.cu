// findings: shared-race
// Which lanes count as together, and what lanes that have returned contribute. The values expected
// of __activemask and of shuffles from returned lanes are those that an H100 gives.
#include <cassert>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr unsigned ALL = 0xffffffff;

__device__ unsigned activeInCallee() { return __activemask(); }

__global__ void masks(int rounds) {
  const int lane = threadIdx.x % 32;
  unsigned seen;
  if (lane & 1)
    seen = activeInCallee();
  else
    seen = activeInCallee();
  assert(seen == (lane & 1 ? 0xaaaaaaaa : 0x55555555));
  assert(__activemask() == ALL);
  for (int round = 0; round < rounds; round++)
    if (lane % 4 == round)
      assert(activeInCallee() == 0x11111111u << round);
  assert(activeInCallee() == ALL);
}

__device__ int counters[4];

__device__ int aggregatedIncrement(int *counter) {
  const cg::coalesced_group group = cg::coalesced_threads();
  int first = 0;
  if (group.thread_rank() == 0)
    first = atomicAdd(counter, group.size());
  return group.shfl(first, 0) + group.thread_rank();
}

__global__ void aggregate() {
  if (threadIdx.x % 3 == 0)
    aggregatedIncrement(&counters[0]);
  else
    aggregatedIncrement(&counters[1]);
  for (int bin = 2; bin < 4; bin++)
    if (threadIdx.x % 2 == bin % 2)
      aggregatedIncrement(&counters[bin]);
}

__global__ void checkCounters() {
  assert(counters[0] == 2 * 24 && counters[1] == 2 * 46);
  assert(counters[2] == 2 * 35 && counters[3] == 2 * 35);
}

__global__ void afterReturns(int staying) {
  const int lane = threadIdx.x;
  if (lane >= staying)
    return;
  const int below = __shfl_down_sync(ALL, 100 + lane, 8);
  assert(below == (lane < 8 ? 108 + lane : 0));
  assert(__ballot_sync(ALL, 1) == 0xffff && __all_sync(ALL, 1));
  int same;
  assert(__match_all_sync(ALL, 1, &same) == 0xffff && same);
}

__global__ void oldForms() {
  const int lane = threadIdx.x;
  if (lane < 8) {
    assert(__ballot(lane % 2) == 0xaa && __any(lane == 7) && !__all(lane));
    assert(__shfl_xor(lane, 1) == (lane ^ 1) && __shfl(1.5f * lane, 2) == 3.0f);
  }
  assert(__shfl_up(lane, 1) == max(lane - 1, 0) &&
         __shfl_down(lane, 1, 16) == lane + (lane % 16 != 15));
}

__device__ void addNeighbour(volatile int *s, int t, int distance) {
  if (t >= distance)
    s[t] += s[t - distance];
}

__global__ void lockStepScan() {
  __shared__ int sums[32];
  volatile int *s = sums;
  const int t = threadIdx.x;
  if (t % 2)
    s[t] = 1;
  else
    s[t] = 1;
  for (int distance = 1; distance < 32; distance *= 2)
    addNeighbour(s, t, distance);
  assert(s[31 - t] == 32 - t);
}

int main() {
  masks<<<2, 64>>>(4);
  aggregate<<<2, 70>>>();
  checkCounters<<<1, 1>>>();
  afterReturns<<<1, 32>>>(16);
  oldForms<<<1, 32>>>();
  lockStepScan<<<1, 32>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
