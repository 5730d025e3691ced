// Checks what a kernel of 64 threads leaves in `o`, whose elements start as their own indices.
#pragma once

#include <cstdio>

__managed__ int o[64];
int wrong;

/// `expected` is in terms of the thread `t`.
#define CHECK(expected, ...)                                                                       \
  for (int t = 0; t < 64; ++t)                                                                     \
    o[t] = t;                                                                                      \
  __VA_ARGS__;                                                                                     \
  wrong += cudaDeviceSynchronize() != cudaSuccess;                                                 \
  for (int t = 0; t < 64; ++t)                                                                     \
    if (o[t] != int(expected) && wrong++ < 8)                                                      \
  printf("%s: thread %d has %d\n", #__VA_ARGS__, t, o[t])
