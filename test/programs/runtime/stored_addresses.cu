// An address that device code takes names its own device's copy, wherever it is used. It checks
// itself.
#undef NDEBUG
#include <cassert>
#include <cstdlib>

#define OK(call) assert((call) == cudaSuccess)

struct Node {
  Node *next;
  int value;
  __device__ int *place() { return &value; }
};

__device__ int direct = 1, table[4] = {0, 0, 2}, initial = 3;
__constant__ int constant = 4;
__device__ Node last = {nullptr, 5};
__device__ Node *head = &last;
__device__ int *const toInitial = &initial;
template <class T> __device__ T generic = 6;

constexpr int kWays = 15;

__device__ void put(const int **slot, const int *address) { *slot = address; }
__device__ __noinline__ int *counter() {
  switch (threadIdx.y) {
  default:
    static int count = 7;
    return &count;
  }
}

// No member of these has the address and the size of the whole.
template <class T> __device__ __noinline__ T *inUnion() {
  static union { unsigned bits : 4; T all[4]; };
  static union { struct { int visits, unused; }; };
  static const union { int zero = 0; float real; };
  {
    const int bits = 8; // Hides the first member.
    if (visits++ == 0) all[3] = bits + zero;
  }
  // Two on one line, as from a macro, with one name for their first members.
  static union { char tag; int outer; }; { static union { char tag; int inner; }; outer = inner; }
  return &all[3];
}

__device__ __noinline__ int *jumpedOver() {
  switch (threadIdx.y) {
  case 1:
    static int other, count = 9;
    return &other;
  default:
    return &count;
  }
}

__device__ __noinline__ int *inLoopHead() {
  for (static int count = 10; threadIdx.y == 0;) return &count;
  return nullptr;
}

__device__ __noinline__ int *jumpedIntoBlock() {
  goto inside;
  static int count = 11;
  if (threadIdx.y != 0) {
  inside:
    return &count;
  }
  return nullptr;
}

// Only its type is used.
__device__ auto neverCalled() {
  static int count = 12;
  struct Local {
    __device__ __noinline__ int *place() { return &count; }
  };
  return Local();
}

// Only unused code calls these, so what they call needs no definition, even without optimisation.
__device__ int undefined();
inline __device__ int unusedInline() {
  static int count;
  return count++ + undefined();
}
template <class T> __device__ int unusedTemplate() {
  static T count;
  return count++ + undefined();
}
inline __device__ int unusedCaller() { return unusedInline() + unusedTemplate<int>(); }

struct Cache {
  mutable int hits;
};
template <class T> __device__ __noinline__ int *inConstant() {
  static const T cache = {13};
  return &cache.hits;
}

template <class T> __device__ __noinline__ int *inGenericLambda() {
  return [](auto zero) {
    // The names that the translator derives from these two must differ.
    static decltype(zero) count = 14, count_entry;
    return &count + count_entry;
  }(T());
}

__device__ int fifteen = 15, *__restrict__ restricted = &fifteen;
__device__ __noinline__ int *throughRestricted() {
  static int *__restrict__ cached, *__restrict__ *place;
  cached = restricted;
  place = &cached;
  return *place;
}

__global__ void publish(const int **out) {
  out[0] = &direct;
  const int *inside = table + 1;
  put(out + 1, inside + 1);
  out[2] = toInitial;
  out[3] = &constant;
  out[4] = head->place();
  out[5] = &generic<int>;
  out[6] = counter();
  out[7] = inUnion<int>();
  out[8] = jumpedOver();
  out[9] = inLoopHead();
  out[10] = jumpedIntoBlock();
  out[11] = decltype(neverCalled())().place();
  out[12] = inConstant<Cache>();
  out[13] = inGenericLambda<int>();
  out[14] = throughRestricted();
}

__global__ void increase(int by) {
  direct += by, table[2] += by, initial += by, last.value += by, generic<int> += by;
}
__global__ void increaseCounter(int by) {
  *counter() += by, *inUnion<int>() += by, *jumpedOver() += by, *inLoopHead() += by;
  *jumpedIntoBlock() += by, *decltype(neverCalled())().place() += by, *inConstant<Cache>() += by;
  *inGenericLambda<int>() += by, *throughRestricted() += by;
}

__global__ void compare(const int **addresses, const int *first) {
  assert(head == &last && addresses[0] == &direct && first == &direct && addresses[1] - table == 2);
}

__global__ void gather(int *out, const int **addresses) {
  out[threadIdx.x] = *addresses[threadIdx.x];
}

int main() {
  setenv("CU2CPP_DEVICES", "2", 1);
  const int **addresses[2];
  int *values;
  OK(cudaMallocManaged(&values, kWays * sizeof(int)));
  for (int device : {0, 1}) {
    const int by = 10 * (device + 1), changed = 4 + by;
    OK(cudaSetDevice(device));
    OK(cudaDeviceEnablePeerAccess(1 - device, 0));
    OK(cudaMallocManaged(&addresses[device], kWays * sizeof(int *)));
    OK(cudaMemcpyToSymbol(constant, &changed, sizeof changed));
    increase<<<1, 1>>>(by);
    increaseCounter<<<1, 1>>>(by);
    publish<<<1, 1>>>(addresses[device]);
    OK(cudaDeviceSynchronize());
    void *symbol;
    OK(cudaGetSymbolAddress(&symbol, direct));
    assert(symbol == addresses[device][0]);
    compare<<<1, 1>>>(addresses[device], addresses[device][0]);
    OK(cudaDeviceSynchronize());
  }
  for (int reader : {0, 1})
    for (int owner : {0, 1}) {
      OK(cudaSetDevice(reader));
      gather<<<1, kWays>>>(values, addresses[owner]);
      OK(cudaDeviceSynchronize());
      for (int way = 0; way < kWays; ++way) {
        int copied = 0;
        OK(cudaMemcpy(&copied, addresses[owner][way], sizeof copied, cudaMemcpyDefault));
        assert(values[way] == way + 1 + 10 * (owner + 1) && copied == values[way]);
      }
    }

  // A reset restores one device's copies, and leaves the other's.
  for (int device : {1, 0}) {
    int value = 0;
    OK(cudaSetDevice(device));
    OK(cudaMemcpyFromSymbol(&value, direct, sizeof value));
    assert(value == 1 + 10 * (device + 1));
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&value, direct, sizeof value));
    assert(value == 1);
  }
}
