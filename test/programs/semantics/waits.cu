// findings: global-race
// A loop that waits for another thread lets that thread run, however it polls. In each kernel the
// first thread waits for a thread of the second warp, which has yet to start.
#include <cstdio>
#include <cuda/atomic>

__managed__ int words[8];

#define WAITS(name, ...)                                                                           \
  __global__ void name(int *flag, int zero) {                                                      \
    if (threadIdx.x == 32) {                                                                       \
      atomicExch(flag, 1);                                                                         \
      atomicExch(flag + 1, 1);                                                                     \
      atomicExch(flag + 2, 0);                                                                     \
    } else if (threadIdx.x == 0) {                                                                 \
      __VA_ARGS__;                                                                                 \
      flag[4] = atomicAdd(flag + 1, 0) != 0;                                                       \
    }                                                                                              \
  }

template <int kAmount> __device__ void pollBy(int *flag) {
  while (atomicAdd(flag, kAmount) == 0) {}
}
__device__ void pollInto(int *flag, int *seen) { *seen = atomicOr(flag, 0); }
__device__ void giveBack(int *count) { atomicAdd(count, 1); }
struct Poller {
  int *flag, seen = 0;
  __device__ void poll() { seen = atomicOr(flag, 0); }
  __device__ void wait() { while (!seen) poll(); }
};
struct Snapshot {
  int seen;
  __device__ explicit Snapshot(int *flag) : seen(atomicOr(flag, 0)) {}
};
struct UntilSet {
  int *flag;
  __device__ UntilSet begin() const { return *this; }
  __device__ UntilSet end() const { return *this; }
  __device__ bool operator!=(UntilSet) const { return atomicOr(flag, 0) == 0; }
  __device__ void operator++() {}
  __device__ int operator*() const { return 0; }
};
using Ref = cuda::atomic_ref<int>;

// flag[0] and flag[1] go from 0 to 1, and then flag[2], a lock, from 1 to 0.
WAITS(variableZero, while (atomicAdd(flag, zero) < 1) {})
WAITS(templateZero, pollBy<0>(flag))
WAITS(byAnd, while (!atomicAnd(flag, ~0)) {})
WAITS(byMax, while (!atomicMax(flag, 0)) {})
WAITS(byExchange, while (atomicExch(flag + 2, 1)) {})
WAITS(byIncrement, while (atomicInc((unsigned *)flag, zero) < 1) {})
WAITS(countingLock, while (atomicAdd(flag + 2, 2) > 0) {})
WAITS(semaphore, while (atomicSub(flag, 1) <= 0) giveBack(flag))
WAITS(expectsLocal, for (;;) { int free = 0; if (atomicCAS(flag + 2, free, 1) == free) break; })
WAITS(swapsSame, int old = 0; do old = atomicCAS(flag, old, old); while (old != 1))
WAITS(takesOne, for (int old = 0;;) {
  const int some = max(old, 1);
  if ((old = atomicCAS(flag, some, some - 1)) == some) break;
})
WAITS(pointerInLoop, for (;;) { int *p = flag + zero; if (atomicMax(p, 0)) break; })
WAITS(alternates, for (int i = 0; !atomicMax(&flag[i], 0); i ^= 1) {})
WAITS(seeksFreeLock, for (int i = 0; atomicCAS(&flag[2 + i * zero], 0, 1) != 0;) i ^= 1)
WAITS(looksBack, int i = 0; while (i < 2) if (atomicMax(&flag[i], 0)) ++i)
WAITS(allSet, for (int i = 0; i != 2;) for (i = 0; i < 2; ++i) if (!atomicMax(&flag[i], 0)) break)
WAITS(timeLimit, for (int i = 0; i < 100000000; ++i) if (atomicAdd(flag, zero)) break)
WAITS(declared, while (int locked = atomicOr(flag + 2, 0)) zero += locked)
WAITS(shortCircuit, bool done = false; while (!done) atomicOr(flag, 0) && (done = true))
WAITS(throughPointer, int seen = 0, *p = &seen; while (!seen) pollInto(flag, p))
WAITS(throughLambda, int seen = 0; auto poll = [&] { seen = atomicOr(flag, 0); }; while (!seen) poll())
WAITS(throughObject, Poller one{flag}; while (!one.seen) one.poll())
WAITS(throughThis, Poller{flag}.wait())
WAITS(throughConstructor, while (!Snapshot(flag).seen) {})
WAITS(rangeFor, for (int none : UntilSet{flag}) zero += none)
WAITS(fenced, for (; !*flag;) __threadfence())
WAITS(loads, while (!Ref(*flag).load()) {})
WAITS(fetches, while (Ref(*flag).fetch_add(zero) < 1) {})
WAITS(resetsExpected, for (int free = 0; !Ref(flag[2]).compare_exchange_weak(free, 1);) free = 0)
WAITS(jumpsBack, again: if (atomicAdd(flag, zero) == 0) goto again)

int main() {
  int failures = 0;
  for (const auto kernel :
       {variableZero, templateZero, byAnd, byMax, byExchange, byIncrement, countingLock, semaphore,
        expectsLocal, swapsSame, takesOne, pointerInLoop, alternates, looksBack, allSet, timeLimit,
        declared, shortCircuit, throughPointer, throughLambda, throughObject, throughThis,
        throughConstructor, rangeFor, fenced, loads, fetches, resetsExpected, jumpsBack,
        seeksFreeLock}) {
    for (int i = 0; i < 8; ++i)
      words[i] = i == 2;
    kernel<<<1, 64>>>(words, 0);
    const bool right = cudaDeviceSynchronize() == cudaSuccess && words[4] == 1;
    printf("%c", right ? '.' : 'F');
    fflush(stdout);
    failures += !right;
  }
  return failures;
}
