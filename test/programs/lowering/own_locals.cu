// lowered: all
// Each thread has its own locals, also where one is chosen or indexed at run time and the threads
// are the lanes of a vector.
#include <cstdio>
#include <utility>

#define BOTH __host__ __device__

constexpr int kThreads = 96, kCases = 18;
__managed__ float results[kThreads];

struct Quad {
  float x, y, z, w;
  BOTH float fromFirst(int i) const { return (&x)[i]; }
  BOTH float fromThis(int i) const { return reinterpret_cast<const float *>(this)[i]; }
  BOTH float pastThis(int i) const { return *(reinterpret_cast<const float *>(this) + i); }
  BOTH float &at(int i) {
    if (i == 0)
      return x;
    return z;
  }
  BOTH float sum() const { return x + 2 * y + 3 * z + 4 * w; }
};

struct Row {
  float items[4];
};

struct Refers {
  const Quad &quad;
};

struct Points {
  const float *first;
  BOTH explicit Points(const Quad &quad) : first(&quad.x) {}
};

BOTH const Quad &either(bool first, const Quad &a, const Quad &b) {
  if (first)
    return a;
  return b;
}
BOTH const Row &same(const Row &row) { return row; }

template <int Case> BOTH float compute(int t) {
  const float f = t;
  const int i = t & 3;
  Quad a{f, f + 1, f * 2, f * 3}, b{-f, f + 5, f * 7, f * 9};
  Row row{{f, f + 1, f * 2, f * 3}}, other{{-f, f + 5, f * 7, f * 9}};
  if constexpr (Case == 0)
    return (&a.x)[i];
  if constexpr (Case == 1)
    return reinterpret_cast<float *>(&a)[i];
  if constexpr (Case == 2)
    return reinterpret_cast<float(&)[4]>(a)[i];
  if constexpr (Case == 3)
    return a.fromFirst(i);
  if constexpr (Case == 4)
    return a.fromThis(i);
  if constexpr (Case == 5)
    return a.pastThis(i);
  if constexpr (Case == 6) {
    a.at(i) += 1;
    return a.sum();
  }
  if constexpr (Case == 7) {
    int2 pair{1, 2};
    pair.*(t % 2 != 0 ? &int2::x : &int2::y) += t;
    return pair.x * 100 + pair.y;
  }
  if constexpr (Case == 8) {
    const Row &named = row;
    return named.items[i];
  }
  if constexpr (Case == 9)
    return same(row).items[i];
  if constexpr (Case == 10) {
    const Quad copy = i == 0 ? a : b;
    return copy.sum();
  }
  if constexpr (Case == 11) {
    (i == 0 ? a : b).y += 1;
    return a.sum() - b.sum();
  }
  if constexpr (Case == 12) {
    (i == 0 ? a.x : a.w) += 1;
    return a.sum();
  }
  if constexpr (Case == 13) {
    const Quad copy = either(i == 0, a, b);
    return copy.sum();
  }
  if constexpr (Case == 14)
    return (i == 0 ? row : other).items[t >> 5];
  if constexpr (Case == 15)
    return Points(a).first[i];
  if constexpr (Case == 16) {
    const Quad copy = (i == 0 ? Refers{a} : Refers{b}).quad;
    return copy.sum();
  }
  if constexpr (Case == 17) {
    const auto &[items] = row;
    return items[i];
  }
}

template <int Case> __global__ void choose() { results[threadIdx.x] = compute<Case>(threadIdx.x); }

template <int Case> int failures() {
  choose<Case><<<1, kThreads>>>();
  cudaDeviceSynchronize();
  for (int t = 0; t < kThreads; ++t)
    if (results[t] != compute<Case>(t)) {
      printf("case %d, thread %d: %g\n", Case, t, results[t]);
      return 1;
    }
  return 0;
}

template <int... Cases> int failures(std::integer_sequence<int, Cases...>) {
  return (failures<Cases>() + ...);
}

int main() {
  const int wrong = failures(std::make_integer_sequence<int, kCases>());
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
