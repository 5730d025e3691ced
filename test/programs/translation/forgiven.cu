// Faults in C++ that nvcc forgives.
#include <cassert>

template <class T> struct Scale {
  template <int N> __device__ T by(T x) { return N * x; }
  template <int N> __device__ static T sum(T x, T y) { return N + x + y; }
  template <int N> __device__ T operator()(T x) { return N + x; }
  __device__ T same(T x) { return x; }
  using Value = T;
  static constexpr int kUnit = 1;
  __device__ static constexpr int size() { return 2; }
};

#define BOTH __host__ __device__
#define USE_RESULT [[nodiscard]]
struct Token {
  BOTH USE_RESULT friend bool operator==(Token, Token) { return true; }
};

// A constant expression reaches a static member through an object that is no constant.
template <class T> struct Derived : Scale<T> {
  __device__ T one(T x) { return same(x); }
  __device__ T six(const Scale<T> &other, Scale<T> *pointer) {
    constexpr int sizes = other.size() + pointer->size();
    auto &alias = other;
    static_assert(alias.kUnit == 1);
    const auto count = Scale<T>::Value(sizes);
    if constexpr (this->kUnit == 1)
      return pointer->operator()<2>(count);
    return 0;
  }
};

template <class T> __device__ T tripled(T x) {
  Scale<T> scale;
  return Scale<T>::sum<0>(scale.by<2>(x), x);
}

__device__ int halved(int x) {
  if (x < 0)
    return;
  return x / 2;
}

__device__ int choose(int which, const int *in) {
  switch (which) {
  case 0:
    int first = in[0] + 1;
    return first;
  case 1:
    const int *const second = in + 1;
    return *second;
  default:
    return -1;
  }
}

struct Counted {
  ~Counted() {}
};
template <class T> struct Sketch {
  template <int count = 2> struct View {
    int size = count;
  };
  constexpr View<> view() const;
  constexpr int estimate() const {
    Counted nonLiteral;
    return view().size;
  }
};
template <class T> constexpr typename Sketch<T>::View<> Sketch<T>::view() const { return {}; }

template <class T> __global__ void fill(T *out) { *out = 1; }
template <> void fill<int>(int *out) {
  void *bytes = out;
  bytes += sizeof(int);
  *(int *)bytes = 20;
  *(int *)(bytes + 4) = tripled(5);
  out[0] = 10;
#pragma unroll
  out[3] = halved(9);
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 3; ++i) {
    out[4 + i] = choose(i, out);
#pragma unroll
  }
  out[7] = (int)(out + 3) - (int)out;
  Derived<int> derived;
  out[8] = out > 0 && derived.six(derived, &derived) == 6 && derived.one(1) == 1;
}

int main() {
  assert(Token() == Token());
  assert(Sketch<int>().estimate() == 2);
  const auto plain = [] {};
  static_assert(!__nv_is_extended_device_lambda_closure_type(decltype(plain)));
  int *out;
  cudaMallocManaged(&out, 9 * sizeof(int));
  fill<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  const int expected[] = {10, 20, 15, 4, 11, 20, -1, 12, 1};
  for (int i = 0; i < 9; ++i)
    assert(out[i] == expected[i]);
  cudaFree(out);
}
