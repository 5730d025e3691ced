// decltype gives the declared type of a __shared__ variable and of a kernel's parameter.
#include <cassert>
#include <type_traits>

struct Counted {
  Counted() = default;
  __host__ __device__ Counted(const Counted &other) : value(other.value) {}
  int value = 5;
};

__shared__ int outer;
__managed__ int sum;

__global__ void copyAll(Counted given) {
  __shared__ int inner, row[2];
  static_assert(std::is_same<decltype(row), int[2]>::value && std::is_reference<decltype((inner))>::value);
  inner = 100, outer = 20;
  decltype(inner) first = inner;
  decltype(outer) second = outer;
  decltype(given) third = given;
  first = second = third.value = 0;
  sum = inner + outer + given.value + first + second + third.value;
}

int main() {
  copyAll<<<1, 1>>>(Counted());
  cudaDeviceSynchronize();
  assert(sum == 125);
}
