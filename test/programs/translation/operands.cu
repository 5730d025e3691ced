// Division and shifts suit each operand's promoted type, and each instantiation of a template.
#include <cassert>

struct Packed { unsigned low : 4, rest : 28; };
struct Pair {
  float x, y;
  template <class S> __device__ Pair &operator*=(S by) { return x *= by, y *= by, *this; }
};
template <class S> __device__ Pair operator/(Pair a, S by) { return {a.x / by, a.y / by}; }
template <class S> __device__ int operator<<(Pair, S) { return sizeof(S); }

template <class T> __global__ void scale(T *value, int *shifted, char by, float factor) {
  __shared__ T copy;
  copy = *value;
  [&] { *value = copy / by / (by - 2); }();
  *value *= factor;
  *shifted = *value << by;
}

__global__ void promote(Packed packed, int divisor, int count, int *out) {
  out[0] = packed.low / divisor;
  out[1] = packed.low % divisor;
  out[2] = (packed.low << count) - 100 < 0;
}

int main() {
  int *out;
  Pair *pair;
  cudaMallocManaged(&out, 6 * sizeof(int));
  cudaMallocManaged(&pair, sizeof(Pair));
  out[3] = 12;
  *pair = {6, 9};
  promote<<<1, 1>>>({9, 0}, -2, 1, out);
  scale<<<1, 1>>>(out + 3, out + 4, 3, 1e30F);
  scale<<<1, 1>>>(pair, out + 5, 3, 2);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  assert(out[0] == -4 && out[1] == 1 && out[2] == 1);
  assert(out[3] == 0x7fffffff && out[4] == -8);
  assert(pair->x == 4 && pair->y == 6 && out[5] == 1);
}
