// lowered: all
// A pointer or a reference into an object leads to that object, and to no copy of it.
#include <cstdio>

constexpr int kThreads = 40, kCases = 15;
__managed__ int results[kThreads][kCases];

template <class Derived> struct Base {
  __device__ int inlined() const { return static_cast<const Derived &>(*this).value; }
  __device__ __noinline__ int called() const { return static_cast<const Derived &>(*this).value; }
};

struct Number : Base<Number> {
  int value;
  __device__ explicit Number(int value) : value(value) {}
};

struct Inner {
  int value;
  __device__ void raise() { ++value; }
};

struct Outer {
  int scalar, array[2];
  Inner inner;
};

struct Stack {
  int items[4];
  int *top = items;
};

struct Cursor {
  int value, *at;
  __device__ explicit Cursor(int start) : value(start), at(&value) {}
};

__managed__ Outer outers[kThreads];

template <class T> __device__ T loaded(const T *from) { return *from; }
__device__ int valueOf(const Base<Number> &number) { return number.inlined(); }
__device__ int afterStore(const int &seen, int *to) {
  *to += 100;
  return seen;
}
__device__ const int &element(const int *array, int index) {
  int at = 0;
  while (at < index)
    ++at;
  return array[at];
}

// Each case leaves the thread's number.
__global__ void parts() {
  const int t = threadIdx.x;
  int *result = results[t];
  Outer *own = outers + t;
  *own = {t, {t, t}, {t}};
  result[0] = Number(t).inlined();
  result[1] = Number(t).called();
  result[2] = valueOf(Number(t));
  const Base<Number> &base = Number(t);
  result[3] = base.called();
  loaded(own).inner.raise();
  result[4] = own->inner.value;
  result[5] = afterStore(loaded(own).scalar, &own->scalar);
  result[6] = afterStore(loaded(own).array[t % 2], &own->array[t % 2]);
  result[7] = afterStore(static_cast<const int &>(loaded(&own->inner.value)), &own->inner.value);
  const int &chosen = t % 2 != 0 ? element(result, 7) : element(result, 8);
  result[8] = t + int(&chosen - result) - (8 - t % 2);
}

// The objects start alike in all threads, and live across a barrier.
__global__ void anchored() {
  const int t = threadIdx.x;
  int *result = results[t];
  Stack stack;
  Cursor cursor(0);
  Stack stacks[2];
  Number numbers[] = {Number(t), Number(t)};
  alignas(32) char bytes[36] = {};
  alignas(64) Inner inner{t};
  alignas(16) const int table[4] = {0, 0, 0, 0};
  *stack.top = t;
  *cursor.at += t;
  *stacks[t % 2].top = t;
  __syncthreads();
  result[9] = stack.items[0];
  result[10] = cursor.value;
  result[11] = stacks[t % 2].items[0];
  result[12] = numbers[t % 2].value;
  result[13] = t + reinterpret_cast<size_t>(bytes) % 32 + table[t % 4];
  result[14] = inner.value + reinterpret_cast<size_t>(&inner) % 64;
}

int main() {
  parts<<<1, kThreads>>>();
  anchored<<<1, kThreads>>>();
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int which = 0; which < kCases; ++which)
    for (int t = 0; t < kThreads; ++t)
      if (results[t][which] != t && wrong++ % kThreads == 0)
        printf("case %d, thread %d: %d\n", which, t, results[t][which]);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
