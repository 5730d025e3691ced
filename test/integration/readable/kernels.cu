// Kernels at the edges of the conditions for cutting. Those named cut_* must become loops, and those
// named whole_* must not. Each prints a digest, which must be what the default form gives on fibers.
#include <cooperative_groups.h>

#include <algorithm>
#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kThreads = 64, kBlocks = 3;
#define KERNEL(name) __global__ void name(int *out, const int *in, int n)
#define RANK (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))
#define MINE out[blockIdx.x * kThreads + RANK]
#define EXCHANGE(tile, value) tile[RANK] = value; __syncthreads(); value = tile[63 - RANK]; __syncthreads()

__device__ int rank() { return RANK; }
__device__ int ceilDiv(int a, int b) { return (a + b - 1) / b; }
__device__ void bump(int &value) { value += threadIdx.x; }
__device__ int kind(int &) { return 1; }
__device__ int kind(const int &) { return 2; }
__device__ void meet() { __syncthreads(); }
__device__ int mirror(int *tile, int value) { EXCHANGE(tile, value); return value; }

KERNEL(cut_reduction) {
  __shared__ int tile[kThreads];
  const int t = rank();
  tile[t] = in[blockIdx.x * kThreads + t];
  __syncthreads();
#pragma unroll
  for (int step = kThreads / 2; step > 0; step >>= 1) {
    if (t < step) tile[t] += tile[t + step];
    meet();
  }
  if (t == 0) out[blockIdx.x] = tile[0];
}

KERNEL(cut_values_of_every_kind) {
  __shared__ int tile[kThreads];
  constexpr int kParts = 3;
  int t = RANK, loaded = in[t], *own = &MINE, unset, parts[kParts] = {t, 2}, grown[] = {loaded, 1};
  const int fixed = in[t + 1], lent = in[t + 2];
  auto deduced = in[t] * 0.5f;
  int3 triple = make_int3(t, 1, 2);
  dim3 shape, sized(t, 2);
  int braced{t + loaded}, hidden = loaded, *toHidden = &hidden;
  float grid[2][2] = {1, 2, 3};
  char word[8] = "ab";
  volatile int shaky = 4;
  int &slot = tile[t];
  slot = unset = loaded;
  __syncthreads();
  parts[2] = tile[63 - t];
  *toHidden += 1;
  __syncthreads();
  *own = parts[0] + parts[1] + parts[2] + fixed + deduced + triple.x + shape.y + sized.x + unset +
         braced + *toHidden + slot + kind(lent) * 1000 + sizeof parts + sizeof grown + grown[0] +
         grid[1][0] + word[1] + word[7] + shaky;
}

KERNEL(cut_returns) {
  __shared__ int tile[kThreads];
  if (blockIdx.x == 2) return;
  const int t = RANK;
  tile[t] = t;
  if (t % 3 == 0) return; else MINE = 1;
  for (int round = 0; round < n; ++round) {
    __syncthreads();
    for (int i = 0; i < 4; ++i)
      if (t == round * 4 + i) return;
    switch (t) { case 40: return; case 41: break; default: MINE += tile[63 - t]; }
  }
  do { if (t == 50) return; } while (0);
  MINE *= 2;
}

KERNEL(cut_all_return) {
  MINE = 5;
  if (RANK < 100) return;
  while (in[1 << 30] >= 0) __syncthreads();
}

KERNEL(cut_parameters) {
  __shared__ int tile[kThreads];
  out += blockIdx.x * kThreads;
  in += RANK;
  bump(n);
  int value = *in;
  EXCHANGE(tile, value);
  out[RANK] = value + n + *in;
}

KERNEL(cut_uniform_control) {
  __shared__ int tile[kThreads], rounds;
  int value = RANK, side = 0, left = ceilDiv(n, 2);
  if (RANK == 0) rounds = in[blockIdx.x] % 4 + 1;
  __syncthreads();
  const int count = rounds;
  for (int i = 0, j = 5; i < count + 3; ++i, j += 2) {
    const int place = (RANK + j) % kThreads, before = side + RANK;
    if (i == 1) continue;
    tile[RANK] = value + side;
    side ^= 1;
    __syncthreads();
    value = tile[place] + before;
    if (i == 4) break;
    __syncthreads();
  }
  __syncthreads();
  do { EXCHANGE(tile, value); } while (--left > 0);
  if (blockIdx.x == 0) { EXCHANGE(tile, value); }
  else if (blockIdx.x == 1) __syncthreads();
  else if (RANK == 3) value = -1;
  MINE = value + side + left;
}

KERNEL(cut_lambdas_and_groups) {
  __shared__ int tile[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  const int t = block.thread_rank();
  tile[t] = [] { return threadIdx.x; }() + [&] { return n; }();
  int own = t;
  const auto add = [&](int more) { own += more; };
  add(2);
  tile[t] += own;
  block.sync();
  MINE = tile[63 - t];
  cg::sync(block);
  MINE += threadIdx.y;
}

KERNEL(cut_local_types) {
  struct Pair { int a, b; };
  typedef Pair Element;
  extern __shared__ int words[];
  static const int kTable[] = {3, 1, 4};
  Element pair{in[RANK], kTable[RANK % 3]};
  words[RANK] = pair.a;
  __syncthreads();
  MINE = words[63 - RANK] * pair.b;
}

template <class T, int Count> KERNEL(cut_template) {
  __shared__ T tile[kThreads];
  T sums[Count] = {};
  const T first = in[RANK];
  for (int i = 0; i < Count; ++i) {
    tile[RANK] = first + i;
    if constexpr (Count > 1) __syncthreads();
    sums[i] += tile[Count > 1 ? 63 - RANK : RANK];
    __syncthreads();
  }
  MINE = sums[Count - 1] + n / Count;
}

constexpr int share(int a, int b) { return a / b; }
KERNEL(cut_division_after_return) {
  if (RANK > 100 || n == 5) return;
  const int each = share(100, n - 5);
  __syncthreads();
  MINE = each;
}

KERNEL(whole_divergent) {
  __shared__ int tile[kThreads];
  int value = RANK;
  for (int i = threadIdx.x / 64; i < 2; ++i) { EXCHANGE(tile, value); value += i; }
  MINE = value;
}

KERNEL(whole_counter_changed_by_threads) {
  for (int i = 0; i < 4; ++i) { __syncthreads(); if (RANK < 100) ++i; MINE += i; }
}

KERNEL(whole_counter_changed_by_lambda) {
  for (int i = 0; i < 4; ++i) { __syncthreads(); [&] { ++i; }(); MINE += i; }
}

KERNEL(whole_thread_breaks) {
  for (int i = 0; i < 4; ++i) { if (in[RANK] < 0) break; __syncthreads(); MINE += i; }
}

KERNEL(whole_barrier_in_helper) {
  __shared__ int tile[kThreads];
  MINE = mirror(tile, in[RANK]);
}

KERNEL(whole_vote) { MINE = __syncthreads_count(RANK % 3 == 0); }

KERNEL(whole_hidden_name) {
  const int place = RANK + n;
  __syncthreads();
  for (int n = 0; n < 2; ++n) { __syncthreads(); MINE += place + n; }
}

KERNEL(whole_destructor) {
  struct Last { int *to; __device__ ~Last() { *to *= 2; } };
  const Last last{&MINE};
  __syncthreads();
  MINE = 7;
}

struct Inside { int value, *own; __device__ Inside() : value(threadIdx.x), own(&value) {} };
KERNEL(whole_own_address) {
  Inside inside;
  __syncthreads();
  inside.value += 1;
  MINE = *inside.own;
}

KERNEL(whole_temporary) {
  const int &kept = in[RANK] + 1, *to = &kept;
  __syncthreads();
  MINE = *to;
}

KERNEL(whole_captured) {
  int value = in[RANK];
  __syncthreads();
  MINE = [=] { return value; }();
}

// nvcc ignores the qualifier, so each thread has a union of its own.
KERNEL(whole_anonymous_union) {
  __shared__ union { int whole; short halves[2]; };
  static union { char flag; int last[kBlocks]; };
  whole = RANK;
  if (RANK == 0) last[blockIdx.x] = n;
  __syncthreads();
  MINE = halves[0] + last[blockIdx.x];
  if (whole != RANK || last[blockIdx.x] != n) __trap();
}

KERNEL(whole_binding) {
  auto [low, high] = int2{in[RANK], n};
  __syncthreads();
  MINE = low + high;
}

KERNEL(cut_vector_size) {
  const int kBytes = 16, kMore = 32;
  typedef int Four __attribute__((vector_size(kBytes)));
  MINE = sizeof(Four);
  __syncthreads();
  int eight __attribute__((vector_size(kMore)));
  MINE += sizeof eight;
}

// Unlike the attribute, a function of this name may take what only looks like a variable.
struct Sized { int before, value; };
__device__ int vector_size(int bytes) { return bytes; }
KERNEL(cut_vector_size_function) {
  int value = in[RANK];
  __syncthreads();
  MINE = vector_size(offsetof(Sized, value)) + value;
}

KERNEL(whole_static_in_head) {
  if (static int step = 2; n >= 0) { MINE = step; __syncthreads(); }
  if (static int step = 3; n >= 0) { MINE += step; __syncthreads(); }
}

KERNEL(whole_decltype) {
  int value = in[RANK];
  __syncthreads();
  decltype(value) copy = value;
  MINE = ++copy + value;
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 256 * sizeof(int));
  cudaMallocManaged(&out, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i) in[i] = i * 37 % 101;
  const auto run = [&](const char *name, void (*kernel)(int *, const int *, int)) {
    std::fill_n(out, 256, 0);
    kernel<<<kBlocks, dim3(8, 4, 2), kThreads * sizeof(int)>>>(out, in, 5);
    const cudaError_t status = cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int i = 0; i < 256; ++i) digest = digest * 31 + out[i];
    std::printf("%s %s %08x\n", name, cudaGetErrorName(status), digest);
  };
#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)
  RUN(cut_reduction); RUN(cut_values_of_every_kind); RUN(cut_returns); RUN(cut_all_return);
  RUN(cut_parameters); RUN(cut_uniform_control); RUN(cut_lambdas_and_groups); RUN(cut_local_types);
  RUN(cut_division_after_return); RUN(cut_template<int,1>); RUN(cut_template<float,3>);
  RUN(whole_divergent); RUN(whole_counter_changed_by_threads); RUN(whole_counter_changed_by_lambda);
  RUN(whole_thread_breaks); RUN(whole_barrier_in_helper); RUN(whole_vote); RUN(whole_hidden_name);
  RUN(whole_destructor); RUN(whole_own_address); RUN(whole_temporary); RUN(whole_captured);
  RUN(whole_decltype); RUN(whole_anonymous_union); RUN(whole_binding); RUN(cut_vector_size);
  RUN(cut_vector_size_function); RUN(whole_static_in_head);
  // A line that is laid out anew keeps the spacing of what a macro makes a string of.
  cut_template<int,1><<<1, 1>>>(out, in, 0); cudaDeviceSynchronize(); RUN(cut_template<int,1>);
}
