// Host code whose ints overflow gives what it gives under nvcc, which does not optimise it.
#include <cassert>

int next(int seed) { return (1103515245 * seed + 12345) % 1000; }

int main(int count, char **) {
  int sum = 0;
  for (int i = 0; i < 8 * count; ++i)
    sum += next(i & 255);
  assert(sum == -748);
}
