// Runs each scenario of a test in a process of its own, so that none sees what another did to the
// device. The parent never calls CUDA.
#pragma once

#include <cuda_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

/// Prints an expression, and its value as a number.
#define SHOW(...) printf("  %s: %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

/// Defines a scenario. Its title is printed before what it shows.
#define SCENARIO(title) SCENARIO_AT(title, __LINE__)
#define SCENARIO_AT(title, line) SCENARIO_NAMED(title, line)
#define SCENARIO_NAMED(title, line)                                                                \
  static void scenario##line();                                                                    \
  static const bool listed##line = (scenarios().push_back({title, scenario##line}), true);         \
  static void scenario##line()

struct Scenario {
  const char *title;
  void (*run)();
};

inline std::vector<Scenario> &scenarios() {
  static std::vector<Scenario> all;
  return all;
}

template <class Body> void inChildProcess(Body body) {
  constexpr unsigned kSecondsAllowed = 30;
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(kSecondsAllowed);
    setvbuf(stdout, nullptr, _IONBF, 0);
    body();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0)
    printf("  the process ended with status %d\n", status);
}

inline void runScenarios() {
  for (const Scenario &scenario : scenarios()) {
    printf("%s\n", scenario.title);
    inChildProcess(scenario.run);
  }
}

inline cudaStream_t newStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

inline cudaEvent_t newEvent(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, flags);
  return event;
}

/// Device memory that holds zeros.
inline int *newInts(size_t count = 1024) {
  int *memory = nullptr;
  cudaMalloc(&memory, count * sizeof(int));
  cudaMemset(memory, 0, count * sizeof(int));
  cudaDeviceSynchronize();
  return memory;
}

/// Waits for the device, and reads one of its numbers.
inline int valueAt(const int *memory) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDefault);
  return value;
}
