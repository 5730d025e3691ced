// Each instantiation of a kernel template runs its own code, whatever its arguments are.
#include <cstdio>

enum Plain { kZero, kOne };
enum class Scoped : char { Zero, One };
enum Odd { kLeft, kRight };
constexpr bool operator==(Odd, Odd) { return true; }
template <class> struct Small { static constexpr int kValue = 1; };
template <class> struct Large { static constexpr int kValue = 2; };
template <class T> constexpr int kRestricted = 0;
template <class T> constexpr int kRestricted<T *__restrict__> = 1;
__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }

template <auto V> __global__ void any(int *out) { *out = 10 * sizeof V + int(V); }
template <class T, T V> __global__ void typed(int *out) { *out = 10 * sizeof V + int(V); }
template <Odd V> __global__ void odd(int *out) { *out = int(V); }
template <int... V> __global__ void digits(int *out) { *out = 0; ((*out = 10 * *out + V), ...); }
template <auto... V> __global__ void sizes(int *out) { *out = (0 + ... + sizeof V); }
template <class... T> __global__ void types(int *out) { *out = (0 + ... + sizeof(T)); }
template <int (*F)(int)> __global__ void applies(int *out) { *out = F(5); }
template <template <class> class C> __global__ void wraps(int *out) { *out = C<int>::kValue; }
template <class T> __global__ void restricted(int *out) { *out = kRestricted<T> + 2 * sizeof(T); }
template <class T, int N> __global__ void mixed(int *out) { *out = 100 * sizeof(T) + N; }
struct Late { char bytes[3]; };
struct Later { char bytes[5]; };

__managed__ int result;
int failures = 0;
void expect(int wanted, void (*kernel)(int *), int line = __builtin_LINE()) {
  kernel<<<1, 1>>>(&result);
  if (cudaDeviceSynchronize() != cudaSuccess || result != wanted) {
    printf("line %d: %d, not %d\n", line, result, wanted);
    ++failures;
  }
}

int main() {
  expect(41, any<1>), expect(81, any<1ul>), expect(11, any<true>), expect(10, any<Scoped::Zero>);
  expect(11, any<Scoped::One>), expect(40, any<kZero>), expect(21, any<short(1)>);
  expect(41, typed<int, 1>), expect(81, typed<long, 1>), expect(11, typed<Scoped, Scoped::One>);
  expect(0, odd<kLeft>), expect(1, odd<kRight>);
  expect(0, digits<>), expect(12, digits<1, 2>), expect(21, digits<2, 1>);
  expect(8, sizes<1, 1>), expect(12, sizes<1, 1l>), expect(0, sizes<>);
  expect(0, types<>), expect(5, types<char, int>), expect(3, types<Late>);
  expect(10, applies<twice>), expect(25, applies<square>);
  expect(1, wraps<Small>), expect(2, wraps<Large>);
  expect(16, restricted<int *>), expect(17, restricted<int *__restrict__>);
  expect(6, restricted<Late>);
  expect(401, mixed<int, 1>), expect(301, mixed<Late, 1>), expect(501, mixed<Later, 1>);
  expect(302, mixed<Late, 2>);
  return failures;
}
