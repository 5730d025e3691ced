// The guards around division, shifts and conversions keep C++'s types and a user's own operators.
// What a GPU gives for a zero divisor varies with the code around it; these are our documented values.
#include <cassert>
#include <climits>

struct Scale {
  int value;
  __device__ Scale operator/(int by) const { return {value / by + 100}; }
  __device__ Scale &operator<<=(int by) { return value += by, *this; }
};
enum Count { kSeven = 7 };

template <class A, class B> __device__ auto quotient(A a, B b) { return a / b; }
template <class A, class B> __device__ A shifted(A a, B b) { return a <<= b; }
template <class A, class B> __device__ A plus(A a, B b) { return a += b; }
template <class To, class From> __device__ To converted(From x) { return x; }

template <class T> __global__ void check(T zero, const T *__restrict__ none, float huge) {
  assert(none == nullptr);
  assert(quotient(7, zero) == -1 && quotient(INT_MIN, zero - 1) == INT_MIN && 9 % zero == -1);
  assert(quotient(7u, zero + 2) == 3 && quotient(-7ll, zero + 2) == -3 && quotient(kSeven, zero + 2) == 3);
  assert(quotient(7.0f, zero + 2) == 3.5f && quotient(7, zero + 2.0) == 3.5 && quotient(Scale{8}, 2).value == 104);
  assert(shifted(1, zero + 32) == 0 && shifted(1ll, zero + 32) == 1ll << 32 && shifted(Scale{1}, 40).value == 41);
  assert(shifted<unsigned char>(0x81, zero + 1) == 2 && -8 >> (zero + 99) == -1);
  assert(plus(1, huge) == INT_MAX && plus(1u, -huge) == 0 && plus(1.0f, huge) == huge && plus(1, 2) == 3);
  assert(converted<int>(huge) == INT_MAX && converted<bool>(0.5f) && converted<double>(huge) == huge);
  volatile int kept = 9;
  kept /= zero + 2;
  assert(kept == 4);
}

int main() {
  check<int><<<1, 1>>>(0, nullptr, 1e20f);
  return cudaDeviceSynchronize();
}
