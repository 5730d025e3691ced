// lowered: all
// A call that is not inlined reaches the same function, and does the same to its arguments.
#include <cstdio>
#include <utility>

#define KEPT __host__ __device__ __noinline__

constexpr int kThreads = 40, kCases = 12;
__managed__ int results[kThreads][kCases];

struct Cursor {
  const int *at;
  KEPT void operator++() { ++at; }
};

struct Counts {
  mutable int count;
  KEPT int next() const { return ++count; }
};

struct Ticket {
  int number;
  __host__ __device__ explicit Ticket(int &dispenser) : number(dispenser++) {}
};

struct Qualified {
  KEPT int kind() & { return 1; }
  KEPT int kind() && { return 2; }
};

KEPT void keep(int *&pointer, int &target) { pointer = &target; }
KEPT void raise(const int &value) { const_cast<int &>(value) += 3; }
KEPT void bound(Ticket *ticket) {
  auto &[number] = *ticket;
  number += 7;
}
KEPT size_t addressOf(int *pointer) { return reinterpret_cast<size_t>(pointer); }
KEPT int kind(int &) { return 1; }
KEPT int kind(const int &) { return 2; }
KEPT int kind(int *) { return 3; }
KEPT int kind(const int *) { return 4; }

__host__ __device__ void meet() {
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
}

__host__ __device__ void calls(int t, int *result) {
  const int fixed = t, table[2] = {t, t + 1};
  int kept = 0, raised = 0, numbered = 0, dispenser = 0, *pointer = nullptr;
  Cursor cursor{table};
  const Counts counts{0};
  Qualified qualified;
  ++cursor;
  keep(pointer, kept);
  raise(raised);
  counts.next();
  const size_t address = addressOf(&numbered);
  Ticket first(dispenser);
  Ticket{dispenser};
  Ticket *const inMemory = reinterpret_cast<Ticket *>(result);
  *inMemory = first;
  bound(inMemory);
  first = *inMemory;
  meet();
  *pointer += t;
  *reinterpret_cast<int *>(address) += t;
  meet();
  const int &view = kept;
  const int values[kCases] = {*cursor.at,  kept,        raised,      counts.next(),
                              numbered,    dispenser,   kind(fixed), kind(view),
                              kind(table), kind(&fixed), first.number, std::move(qualified).kind()};
  for (int i = 0; i < kCases; ++i)
    result[i] = values[i];
}

__global__ void kernel() { calls(threadIdx.x, results[threadIdx.x]); }

int main() {
  kernel<<<1, kThreads>>>();
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int t = 0; t < kThreads; ++t) {
    int expected[kCases];
    calls(t, expected);
    for (int i = 0; i < kCases; ++i)
      if (results[t][i] != expected[i] && wrong++ < kCases)
        printf("case %d, thread %d: %d\n", i, t, results[t][i]);
  }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
