// Managed arrays of small whole numbers, and a way to print them, for the tests of the libraries.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <vector>

struct Arrays {
  std::vector<void *> all;
  ~Arrays() {
    for (void *array : all)
      cudaFree(array);
  }
};

template <class T> T *room(size_t count) {
  static Arrays arrays;
  T *array;
  cudaMallocManaged(&array, count * sizeof(T));
  arrays.all.push_back(array);
  return array;
}

template <class T> T *listed(std::initializer_list<T> values) {
  T *array = room<T>(values.size()), *next = array;
  for (const T &value : values)
    *next++ = value;
  return array;
}

/// From -4 to 4, in an order that `seed` picks.
template <class T> T *mixed(size_t count, unsigned seed) {
  T *array = room<T>(count);
  for (size_t i = 0; i < count; ++i)
    array[i] = T(float(int((seed = seed * 1664525 + 1013904223) >> 16) % 9 - 4));
  return array;
}

/// Prints a status, and then values to two decimals.
template <class T> void show(const char *what, int status, const T *values, int count) {
  cudaDeviceSynchronize();
  printf("%s [%d]", what, status);
  for (int i = 0; i < count; ++i)
    printf(" %g", std::round(double(float(values[i])) * 100 + 0.01) / 100 + 0.0);
  printf("\n");
}

/// Prints a number that depends on each of many whole values, and on their order.
template <class T> void digest(const char *what, int status, const T *values, size_t count) {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (size_t i = 0; i < count; ++i)
    hash = hash * 31 + unsigned((long long)values[i]);
  printf("%s [%d] %08x\n", what, status, hash);
}

#define STATUS(call) printf("%s: %d\n", #call, int(call))

inline void put(double value) { value != value ? printf(" nan") : printf(" %.5g", value); }

/// Prints a status, and then values to five digits, with infinities, NaN and the sign of zero.
template <class T> void exactly(const char *what, int status, const T *values, int count) {
  cudaDeviceSynchronize();
  printf("%s [%d]", what, status);
  for (int i = 0; i < count; ++i)
    put(double(values[i]));
  printf("\n");
}

template <class T> T *repeated(size_t count, T value) {
  T *array = room<T>(count);
  for (size_t i = 0; i < count; ++i)
    array[i] = value;
  return array;
}

#define SECTION(name) puts("-- " #name), name()
