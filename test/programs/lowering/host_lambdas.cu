// A kernel lowers through a lambda that host code gives it, barriers and captures included.
// flags: --extended-lambda
// lowered: all
#include <cassert>

template <class F> __global__ void run(F f) { f(); }
template <class F> __device__ void twice(F f) { f(0), f(1); }
template <class F> __global__ void rounds(F f) { twice(f); }

__device__ int mirrored(int value) {
  __shared__ int row[32];
  row[threadIdx.x] = value;
  __syncthreads();
  const int result = row[31 - threadIdx.x];
  __syncthreads();
  return result;
}

struct Triple {
  char a, b, c;
  __device__ int sum() const { return a + b + c; }
};

struct Scaler {
  int *out, factor;
  void copied() {
    run<<<1, 32>>>([*this] __device__ { out[threadIdx.x] = mirrored(factor * threadIdx.x); });
  }
  void pointed(char more) {
    run<<<1, 32>>>([=] __device__ { out[threadIdx.x] = mirrored(more + factor * threadIdx.x); });
  }
};

// The shape of a library's launcher: its own lambda waits, and holds the user's.
template <class F> void mirror(int *out, F user) {
  run<<<1, 32>>>([=] __device__ { out[threadIdx.x] = mirrored(user(threadIdx.x)); });
}

int first(int *out) {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return out[0];
}

__managed__ int results[32];

int main() {
  int *out = results;
  char small = 3;
  int table[3] = {10, 20, 30}, divisor = 2;
  const int constant = 4;
  const Triple triple = {1, 2, 3};
  double half = 0.5;

  // The PTX names its operands in another order than they are listed in.
  run<<<1, 32>>>([=] __device__ {
    int difference = threadIdx.x / constant;
    asm("sub.s32 %0, %2, %1;" : "=r"(difference) : "r"(+small), "r"(divisor + difference));
    out[threadIdx.x] = mirrored(difference + table[threadIdx.x % 3] + triple.sum() + 8 * half);
  });
  assert(first(out) == (2 + 7 - 3) + 20 + 6 + 4);

  run<<<1, 32>>>([half, more = small + 1, out] __device__ {
    const auto inner = [=](int x) { return int(x * half) + more; };
    out[threadIdx.x] = mirrored(inner(threadIdx.x));
  });
  assert(first(out) == 15 + 4);

  rounds<<<1, 32>>>([=] __device__(auto round) {
    out[threadIdx.x] = mirrored(round ? out[threadIdx.x] + small : threadIdx.x + divisor);
  });
  assert(first(out) == 2 + 3);

  mirror(out, [=] __device__(int i) { return small * i + table[2]; });
  assert(first(out) == 93 + 30);

  Scaler *scaler;
  cudaMallocManaged(&scaler, sizeof *scaler);
  *scaler = {out, 5};
  scaler->copied();
  assert(first(out) == 155);
  scaler->pointed(2);
  assert(first(out) == 157);

  Triple *triples;
  cudaMallocManaged(&triples, 2 * sizeof(Triple));
  triples[0] = {1, 2, 3};
  const Triple *__restrict__ from = triples;
  Triple *__restrict__ to = triples + 1;
  run<<<1, 1>>>([=] __device__ {
    to[threadIdx.x] = from[threadIdx.x];
    __syncthreads();
    *out = to->sum();
  });
  assert(first(out) == 6);

  // Each of these gives the kernel another text.
  run<<<1, 32>>>([] __device__ { results[threadIdx.x] = 1; });
  assert(first(out) == 1);
  run<<<1, 32>>>([] __device__ { results[threadIdx.x] = 2; });
  assert(first(out) == 2);
  run<<<1, 32>>>([=] __device__ { out[threadIdx.x] = small; });
  assert(first(out) == 3);
}
