// Runs a launch over cleared output, and prints a hash of what it leaves there.
#pragma once

#include <cstdio>

constexpr int kWords = 4096;
__managed__ unsigned in[kWords], out[kWords];

template <class Launch> void show(const char *name, Launch launch) {
  for (unsigned i = 0; i < kWords; ++i) {
    in[i] = i * 2654435761U >> 20;
    out[i] = 0;
  }
  launch();
  const cudaError_t status = cudaDeviceSynchronize();
  unsigned hash = 0;
  for (const unsigned value : out)
    hash = hash * 31 + value;
  printf("%s: %08x %s\n", name, hash, cudaGetErrorName(status));
}

#define SHOW(...) show(#__VA_ARGS__, [&] { __VA_ARGS__; })
