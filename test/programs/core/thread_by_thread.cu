// Forms that are not lowered, since what they run is not what they name. Each kernel leaves the
// thread's number.
#include <cstdio>
#include <initializer_list>

constexpr int kThreads = 40;
__managed__ int results[kThreads];

struct Numbered {
  int number;
  __device__ Numbered(int number = threadIdx.x) : number(number) {}
};

struct Base {
  __device__ virtual int number() const { return 0; }
};

struct Derived : Base {
  __device__ int number() const override { return threadIdx.x; }
};

__device__ int operator""_more(unsigned long long value) { return threadIdx.x + value; }

__global__ void elementsByDefault() {
  Numbered all[2];
  results[threadIdx.x] = all[1].number;
}

__global__ void elementsLeftOut() {
  Numbered all[2] = {Numbered(0)};
  results[threadIdx.x] = all[1].number;
}

__global__ void throughBase() {
  Derived object;
  results[threadIdx.x] = static_cast<Base &>(object).number();
}

__global__ void qualified() {
  Derived object;
  results[threadIdx.x] = object.number() + (&object)[threadIdx.x / kThreads].Base::number();
}

__device__ __noinline__ auto ownStruct() {
  struct Local {
    unsigned number;
  };
  return Local{threadIdx.x};
}

__global__ void localStruct() {
  const auto own = ownStruct();
  results[threadIdx.x] = own.number;
}

__global__ void literal() { results[threadIdx.x] = 2_more - 2; }

int main() {
  int wrong = 0;
  for (const auto kernel :
       {elementsByDefault, elementsLeftOut, throughBase, qualified, localStruct, literal}) {
    cudaMemset(results, -1, sizeof results);
    kernel<<<1, kThreads>>>();
    cudaDeviceSynchronize();
    for (int t = 0; t < kThreads; ++t)
      wrong += results[t] != t;
  }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
