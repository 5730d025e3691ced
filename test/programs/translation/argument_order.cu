// Host code evaluates the arguments of a call as g++ does, which on x86-64 is from right to left.
#include <cassert>
#include <cstdlib>
#include <random>
#include <string>

#ifdef __x86_64__
constexpr bool kBackwards = true;
#else
constexpr bool kBackwards = false;
#endif

int counter;
int next() { return counter++ % 10; }
int digits(int a, int b, int c = 0) { return 100 * a + 10 * b + c; }
int bump(int *value) { return ++*value; }

struct Pair {
  Pair(int a, int b) : value(10 * a + b) {}
  int value;
};
int operator-(Pair a, const Pair &b) { return 100 * a.value + b.value; }

struct Reader {
  int at = 0;
  std::string word() { return std::string(20, char('a' + at++)); }
};
std::string join(const std::string &a, std::string b, const char *none) {
  return a.substr(19) + b.substr(19) + (none ? none : "");
}

const Pair global(next(), next());
struct Derived : Pair {
  Derived() : Pair(next(), next()) {}
};
int throughPointer(int (*source)()) { return digits(source(), source()); }

template <class T> T twice() { return T(digits(T(next()), T(next()))); }
int thrower() { throw next(); }
int catcher() {
  try {
    return digits(thrower(), next());
  } catch (int thrown) {
    return thrown;
  }
}
__global__ void store(int *out, int a, int b) { *out = 10 * a + b; }

#define EXPECT(value, backwards, forwards)                                                         \
  counter = 1;                                                                                     \
  assert((value) == (kBackwards ? backwards : forwards))

int main() {
  EXPECT(digits(next(), next(), next()), 321, 123);
  EXPECT(digits(7, next(), next()), 721, 712);
  EXPECT(digits(next(), counter), 110, 120);
  EXPECT(digits(digits(0, next(), next()), 0, next()), 3201, 1203);
  EXPECT(Pair(next(), next()).value, 21, 12);
  EXPECT((Pair{next(), next()}.value), 12, 12);
  EXPECT(Pair(0, next()) - Pair(0, next()), 201, 102);
  EXPECT(twice<int>(), 210, 120);
  EXPECT(twice<long>(), 210, 120);
  EXPECT(global.value, 10, 1);
  EXPECT(Derived().value, 21, 12);
  EXPECT(throughPointer(next), 210, 120);
  EXPECT(digits(catcher(), next()), 310, 120);

  int index = 0, cell = 1;
  const int table[] = {1, 2, 3};
  EXPECT(digits(table[index++],
                table[index++]), 210, 120);
  EXPECT(digits(bump(&cell), cell), 210, 220);
  Reader reader;
  EXPECT(join(reader.word(), reader.word(), NULL), "ba", "ab");

  srand(1);
  const float first = rand() % 100, second = rand() % 100;
  srand(1);
  const float2 point = make_float2(rand() % 100, rand() % 100);
  EXPECT(point.x, second, first);

  std::mt19937 engine, copy;
  std::uniform_int_distribution<int> digit(0, 9);
  const int one = digit(copy), two = digit(copy);
  const Pair drawn(digit(engine), digit(engine));
  EXPECT(drawn.value, 10 * two + one, 10 * one + two);

  int *out;
  cudaMallocManaged(&out, sizeof *out);
  counter = 1;
  store<<<1, 1>>>(out, next(), next());
  cudaDeviceSynchronize();
  EXPECT(*out, 21, 12);
}
