// Translated from CUDA by cu2cpp --readable. Build with:
//   c++ -O3 FILE -I SOURCE_FOLDER $(pkg-config --cflags --libs cu2cpp)
#undef __CUDACC_RELAXED_CONSTEXPR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define CU2CPP_FORMAT 2
#include <cu2cpp/prelude.h>
#include <cu2cpp/readable.h>

// Kernels at the edges of the conditions for cutting. Those named cut_* must become loops, and those
// named whole_* must not. Each prints a digest, which must be what the default form gives on fibers.
#include <cooperative_groups.h>

#include <algorithm>
#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kThreads = 64, kBlocks = 3;
#define KERNEL(name) void name(int *out, const int *in, int n)
#define RANK (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))
#define MINE out[blockIdx.x * kThreads + RANK]
#define EXCHANGE(tile, value) tile[RANK] = value; __syncthreads(); value = tile[63 - RANK]; __syncthreads()

int rank() { return RANK; }
int ceilDiv(int a, int b) { return (a + b - 1) / cu2cpp::divisor(b); }
void bump(int &value) { value += threadIdx.x; }
int kind(int &) { return 1; }
int kind(const int &) { return 2; }
void meet() { __syncthreads(); }
int mirror(int *tile, int value) {
  EXCHANGE(tile, value);
  return value;
}

KERNEL(cut_reduction) {
  CU2CPP_RUN_PER_BLOCK(cut_reduction, (out, in, n), .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  for ([[maybe_unused]] const uint3 threadIdx : cu2cpp::blockThreads()) {
    const int t = rank();
    tile[t] = in[blockIdx.x * kThreads + t];
  }
  // __syncthreads() was here.
  for (int step = kThreads / 2; step > 0; step >>= 1) {
    for ([[maybe_unused]] const uint3 threadIdx : cu2cpp::blockThreads()) {
      const int t = rank();
      if (t < step)
        tile[t] += tile[t + step];
    }
    // __syncthreads() was here.
  }
  for ([[maybe_unused]] const uint3 threadIdx : cu2cpp::blockThreads()) {
    const int t = rank();
    if (t == 0)
      out[blockIdx.x] = tile[0];
  }
}

KERNEL(cut_values_of_every_kind) {
  CU2CPP_FUSED
  CU2CPP_RUN_PER_BLOCK(cut_values_of_every_kind, (out, in, n), .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  constexpr int kParts = 3;
  cu2cpp::PerThread<int> unset;
  cu2cpp::PerThread<int[kParts]> parts;
  cu2cpp::PerThread<cu2cpp::Type<int[2]>> grown;
  cu2cpp::PerThread<int> fixed;
  cu2cpp::PerThread<const int> lent;
  cu2cpp::PerThread<float> deduced;
  cu2cpp::PerThread<int3> triple;
  cu2cpp::PerThread<dim3> shape;
  cu2cpp::PerThread<dim3> sized;
  cu2cpp::PerThread<int> braced;
  cu2cpp::PerThread<int> hidden;
  cu2cpp::PerThread<int *> toHidden;
  float grid[2][2] = {1, 2, 3};
  cu2cpp::PerThread<char[8]> word;
  volatile int shaky = 4;
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    int t = RANK;
    int &slot = tile[t];
    int loaded = in[t];
    parts.set(threadIdx, {t, 2});
    grown.set(threadIdx, {loaded, 1});
    fixed[threadIdx] = in[t + 1];
    lent.set(threadIdx, in[t + 2]);
    deduced[threadIdx] = in[t] * 0.5f;
    triple.set(threadIdx, make_int3(t, 1, 2));
    shape.set(threadIdx, dim3{});
    sized.set(threadIdx, dim3(t, 2));
    braced.set(threadIdx, int{t + loaded});
    hidden[threadIdx] = loaded;
    toHidden[threadIdx] = &hidden[threadIdx];
    word.set(threadIdx, cu2cpp::Type<char[8]>{"ab"});
    slot = unset[threadIdx] = loaded;
  }
  // __syncthreads() was here.
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    int t = RANK;
    parts[threadIdx][2] = tile[63 - t];
    *toHidden[threadIdx] += 1;
  }
  // __syncthreads() was here.
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    int t = RANK, *own = &MINE;
    int &slot = tile[t];
    *own = cu2cpp::saturate<int>(
        parts[threadIdx][0] + parts[threadIdx][1] + parts[threadIdx][2] + fixed[threadIdx] +
        deduced[threadIdx] + triple[threadIdx].x + shape[threadIdx].y + sized[threadIdx].x +
        unset[threadIdx] + braced[threadIdx] + *toHidden[threadIdx] + slot +
        kind(lent[threadIdx]) * 1000 + sizeof parts[threadIdx] + sizeof grown[threadIdx] +
        grown[threadIdx][0] + grid[1][0] + word[threadIdx][1] + word[threadIdx][7] + shaky);
  }
}

KERNEL(cut_returns) {
  CU2CPP_RUN_PER_BLOCK(cut_returns, (out, in, n), .staticSharedBytes = 256);

  cu2cpp::RunningThreads running;
  auto &tile = CU2CPP_SHARED(int[kThreads]);
  if (blockIdx.x == 2)
    return;
  for (const uint3 threadIdx : running) {
    const int t = RANK;
    tile[t] = t;
    if (t % 3 == 0) {
      running.retire(threadIdx);
      continue;
    } else
      MINE = 1;
  }
  if (running.empty())
    return;
  for (int round = 0; round < n; ++round) {
    // __syncthreads() was here.
    for (const uint3 threadIdx : running) {
      {
        const int t = RANK;
        for (int i = 0; i < 4; ++i)
          if (t == round * 4 + i) {
            running.retire(threadIdx);
            goto nextThread;
          }
        switch (t) {
        case 40: {
          running.retire(threadIdx);
          continue;
        }
        case 41:
          break;
        default:
          MINE += tile[63 - t];
        }
      }
    nextThread:;
    }
    if (running.empty())
      return;
  }
  for (const uint3 threadIdx : running) {
    {
      const int t = RANK;
      do {
        if (t == 50)
          goto nextThread2;
      } while (0);
      MINE *= 2;
    }
  nextThread2:;
  }
}

KERNEL(cut_all_return) {
  CU2CPP_RUN_PER_BLOCK(cut_all_return, (out, in, n));

  cu2cpp::RunningThreads running;
  for (const uint3 threadIdx : running) {
    MINE = 5;
    if (RANK < 100) {
      running.retire(threadIdx);
      continue;
    }
  }
  if (running.empty())
    return;
  while (in[1 << 30] >= 0) {
    // __syncthreads() was here.
  }
}

KERNEL(cut_parameters) {
  CU2CPP_RUN_PER_BLOCK(cut_parameters, (out, in, n), .staticSharedBytes = 256);

  cu2cpp::PerThread<const int *> own_in = in;
  cu2cpp::PerThread<int> own_n = n;
  auto &tile = CU2CPP_SHARED(int[kThreads]);
  out += blockIdx.x * kThreads;
  cu2cpp::PerThread<int> value;
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    own_in[threadIdx] += RANK;
    bump(own_n[threadIdx]);
    value[threadIdx] = *own_in[threadIdx];
    tile[(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))] = value[threadIdx];
  }
  // __syncthreads() was here.
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    value[threadIdx] =
        tile[63 - (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))];
  }
  // __syncthreads() was here.
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    out[RANK] = value[threadIdx] + own_n[threadIdx] + *own_in[threadIdx];
  }
}

KERNEL(cut_uniform_control) {
  CU2CPP_RUN_PER_BLOCK(cut_uniform_control, (out, in, n), .staticSharedBytes = 260);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  auto &rounds = CU2CPP_SHARED(int);
  cu2cpp::PerThread<int> value;
  int side = 0, left = ceilDiv(n, 2);
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    value[threadIdx] = RANK;
    if (RANK == 0)
      rounds = in[blockIdx.x] % 4 + 1;
  }
  // __syncthreads() was here.
  const int count = rounds;
  for (int i = 0, j = 5; i < count + 3; ++i, j += 2) {
    cu2cpp::PerThread<int> before;
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      before[threadIdx] = side + RANK;
    }
    if (i == 1) {
      continue;
    }
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      tile[RANK] = value[threadIdx] + side;
    }
    side ^= 1;
    // __syncthreads() was here.
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      const int place = (RANK + j) % kThreads;
      value[threadIdx] = tile[place] + before[threadIdx];
    }
    if (i == 4) {
      break;
    }
    // __syncthreads() was here.
  }
  // __syncthreads() was here.
  do {
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      tile[(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))] =
          value[threadIdx];
    }
    // __syncthreads() was here.
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      value[threadIdx] =
          tile[63 - (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))];
    }
    // __syncthreads() was here.
  } while (--left > 0);
  if (blockIdx.x == 0) {
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      tile[(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))] =
          value[threadIdx];
    }
    // __syncthreads() was here.
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      value[threadIdx] =
          tile[63 - (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))];
    }
    // __syncthreads() was here.
  } else if (blockIdx.x == 1) {
    // __syncthreads() was here.
  } else {
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      if (RANK == 3)
        value[threadIdx] = -1;
    }
  }
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    MINE = value[threadIdx] + side + left;
  }
}

KERNEL(cut_lambdas_and_groups) {
  CU2CPP_RUN_PER_BLOCK(cut_lambdas_and_groups, (out, in, n), .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  cu2cpp::PerThread<const cg::thread_block> block;
  cu2cpp::PerThread<int> t;
  for (const uint3 thread : cu2cpp::blockThreads()) {
    block.set(thread, cg::this_thread_block());
    t[thread] = block[thread].thread_rank();
    tile[t[thread]] = [] { return threadIdx.x; }() + [&] { return n; }();
  }
  // __syncthreads() was here.
  for (const uint3 thread : cu2cpp::blockThreads()) {
    MINE = tile[63 - t[thread]];
  }
  // __syncthreads() was here.
  for ([[maybe_unused]] const uint3 thread : cu2cpp::blockThreads()) {
    MINE += threadIdx.y;
  }
}

KERNEL(cut_local_types) {
  CU2CPP_RUN_PER_BLOCK(cut_local_types, (out, in, n));

  struct Pair {
    int a, b;
  };
  typedef Pair Element;
  auto &words = cu2cpp::dynamicShared<int[]>();
  static const int kTable[] = {3, 1, 4};
  cu2cpp::PerThread<Element> pair;
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    pair.set(threadIdx, Element{in[RANK], kTable[RANK % 3]});
    words[RANK] = pair[threadIdx].a;
  }
  // __syncthreads() was here.
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    MINE = words[63 - RANK] * pair[threadIdx].b;
  }
}

template <class T, int Count> KERNEL(cut_template) {
  CU2CPP_RUN_PER_BLOCK((cut_template<T, Count>), (out, in, n), .name = "cut_template",
                       .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(T[kThreads]);
  cu2cpp::PerThread<T[Count]> sums;
  cu2cpp::PerThread<T> first;
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    sums.set(threadIdx, {});
    first[threadIdx] = in[RANK];
  }
  for (int i = 0; i < Count; ++i) {
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      tile[RANK] = first[threadIdx] + i;
    }
    if constexpr (Count > 1) {
      // __syncthreads() was here.
    }
    for (const uint3 threadIdx : cu2cpp::blockThreads()) {
      sums[threadIdx][i] += tile[Count > 1 ? 63 - RANK : RANK];
    }
    // __syncthreads() was here.
  }
  for (const uint3 threadIdx : cu2cpp::blockThreads()) {
    MINE = cu2cpp::saturate(sums[threadIdx][Count - 1] + n / Count);
  }
}

constexpr int share(int a, int b) { return a / b; }
KERNEL(cut_division_after_return) {
  CU2CPP_RUN_PER_BLOCK(cut_division_after_return, (out, in, n));

  cu2cpp::RunningThreads running;
  cu2cpp::PerThread<int> each;
  for (const uint3 threadIdx : running) {
    if (RANK > 100 || n == 5) {
      running.retire(threadIdx);
      continue;
    }
    each[threadIdx] = share(100, n - 5);
  }
  if (running.empty())
    return;
  // __syncthreads() was here.
  for (const uint3 threadIdx : running) {
    MINE = each[threadIdx];
  }
}

KERNEL(whole_divergent) {
  // This kernel runs on fibers, because its threads may not all take the same way to a barrier.
  CU2CPP_RUN_PER_THREAD(whole_divergent, (out, in, n), .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  int value = RANK;
  for (int i = threadIdx.x / 64; i < 2; ++i) {
    EXCHANGE(tile, value);
    value += i;
  }
  MINE = value;
}

KERNEL(whole_counter_changed_by_threads) {
  // This kernel runs on fibers, because its threads may not all take the same way to a barrier.
  CU2CPP_RUN_PER_THREAD(whole_counter_changed_by_threads, (out, in, n));

  for (int i = 0; i < 4; ++i) {
    __syncthreads();
    if (RANK < 100)
      ++i;
    MINE += i;
  }
}

KERNEL(whole_counter_changed_by_lambda) {
  // This kernel runs on fibers, because its threads may not all take the same way to a barrier.
  CU2CPP_RUN_PER_THREAD(whole_counter_changed_by_lambda, (out, in, n));

  for (int i = 0; i < 4; ++i) {
    __syncthreads();
    [&] { ++i; }();
    MINE += i;
  }
}

KERNEL(whole_thread_breaks) {
  // This kernel runs on fibers, because its threads may not all take the same way to a barrier.
  CU2CPP_RUN_PER_THREAD(whole_thread_breaks, (out, in, n));

  for (int i = 0; i < 4; ++i) {
    if (in[RANK] < 0)
      break;
    __syncthreads();
    MINE += i;
  }
}

KERNEL(whole_barrier_in_helper) {
  // This kernel runs on fibers, because it calls 'mirror', which does more than wait at a barrier.
  CU2CPP_RUN_PER_THREAD(whole_barrier_in_helper, (out, in, n), .staticSharedBytes = 256);

  auto &tile = CU2CPP_SHARED(int[kThreads]);
  MINE = mirror(tile, in[RANK]);
}

KERNEL(whole_vote) {
  // This kernel runs on fibers, because it calls '__syncthreads_count', which does more than wait
  // at a barrier.
  CU2CPP_RUN_PER_THREAD(whole_vote, (out, in, n));
  MINE = __syncthreads_count(RANK % 3 == 0);
}

KERNEL(whole_hidden_name) {
  // This kernel runs on fibers, because it gives the name 'n' two meanings.
  CU2CPP_RUN_PER_THREAD(whole_hidden_name, (out, in, n));

  const int place = RANK + n;
  __syncthreads();
  for (int n = 0; n < 2; ++n) {
    __syncthreads();
    MINE += place + n;
  }
}

KERNEL(whole_destructor) {
  // This kernel runs on fibers, because 'last' lives across a barrier, and cannot be kept in an
  // array.
  CU2CPP_RUN_PER_THREAD(whole_destructor, (out, in, n));

  struct Last {
    int *to;
    ~Last() { *to *= 2; }
  };
  const Last last{&MINE};
  __syncthreads();
  MINE = 7;
}

struct Inside {
  int value, *own;
  Inside() : value(threadIdx.x), own(&value) {}
};
KERNEL(whole_own_address) {
  // This kernel runs on fibers, because 'inside' lives across a barrier, and cannot be kept in an
  // array.
  CU2CPP_RUN_PER_THREAD(whole_own_address, (out, in, n));

  Inside inside;
  __syncthreads();
  inside.value += 1;
  MINE = *inside.own;
}

KERNEL(whole_temporary) {
  // This kernel runs on fibers, because 'kept' lives across a barrier, and cannot be kept in an
  // array.
  CU2CPP_RUN_PER_THREAD(whole_temporary, (out, in, n));

  const int &kept = in[RANK] + 1, *to = &kept;
  __syncthreads();
  MINE = *to;
}

KERNEL(whole_captured) {
  // This kernel runs on fibers, because 'value' lives across a barrier, and a lambda uses it.
  CU2CPP_RUN_PER_THREAD(whole_captured, (out, in, n));

  int value = in[RANK];
  __syncthreads();
  MINE = [=] { return value; }();
}

KERNEL(whole_decltype) {
  // This kernel runs on fibers, because 'value' lives across a barrier, and decltype asks for its
  // type.
  CU2CPP_RUN_PER_THREAD(whole_decltype, (out, in, n));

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
    cu2cpp::launch(kernel, kBlocks, dim3(8, 4, 2), kThreads * sizeof(int))(out, in, 5);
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
  RUN(whole_decltype);
  // A line that is laid out anew keeps the spacing of what a macro makes a string of.
  cu2cpp::launch(cut_template<int, 1>, 1, 1)(out, in, 0);
  cudaDeviceSynchronize();
  RUN(cut_template<int,1>);
}
