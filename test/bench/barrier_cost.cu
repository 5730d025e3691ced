// Compares a barrier on fibers with a bare round of Boost.Context switches. Build it with
//   cu2cc -O2 --schedule=fibers barrier_cost.cu -lboost_context
#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <ctime>
#include <vector>

namespace context = boost::context::detail;

constexpr int kThreads = 256, kBarriers = 2000, kRepeats = 15;

__global__ void barriers(int count) {
  for (int i = 0; i < count; i += 2) {
    __syncthreads();
    __syncthreads();
  }
}

context::fcontext_t suspended[kThreads + 1];
int running = kThreads;

/// Resumes the next fiber of the ring, whose last member is the main program.
inline void passOn() {
  const int self = running;
  running = self == kThreads ? 0 : self + 1;
  const context::transfer_t from = context::jump_fcontext(suspended[running], &suspended[self]);
  *static_cast<context::fcontext_t *>(from.data) = from.fctx;
}

void ringMember(context::transfer_t from) {
  *static_cast<context::fcontext_t *>(from.data) = from.fctx;
  for (;;)
    passOn();
}

template <class Work> double nanosecondsEach(Work work) {
  const std::clock_t start = std::clock();
  work();
  return 1e9 * double(std::clock() - start) / CLOCKS_PER_SEC / (kThreads * kBarriers);
}

int main() {
  constexpr size_t kStackBytes = 65536 + 320; // Staggered, as the runtime's are.
  std::vector<char> stacks(kThreads * kStackBytes);
  for (int i = 0; i < kThreads; i++)
    suspended[i] =
        context::make_fcontext(stacks.data() + (i + 1) * kStackBytes, kStackBytes, ringMember);

  double bare = 1e9, ours = 1e9;
  for (int repeat = 0; repeat < kRepeats; repeat++) {
    bare = std::min(bare, nanosecondsEach([] {
                      for (int i = 0; i < kBarriers; i++)
                        passOn();
                    }));
    ours = std::min(ours, nanosecondsEach([] {
                      barriers<<<1, kThreads>>>(kBarriers);
                      cudaDeviceSynchronize();
                    }));
  }
  printf("bare switch %.1f ns, barrier %.1f ns a thread, ratio %.2f\n", bare, ours, ours / bare);
  return cudaGetLastError() != cudaSuccess;
}
