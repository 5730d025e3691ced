// printf and the clock in device code.
#include "device/Device.h"
#include "execution/Format.h"
#include "queues/DeviceOutput.h"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cu2cpp/cooperation.h>

using namespace cu2cpp::runtime;

// NOLINTNEXTLINE(cert-dcl50-cpp): it stands in for C's printf.
int cu2cpp::device::printf(const char *format, ...) {
  if (format == nullptr)
    return -1;
  // Formatting can fault on a bad string, so it comes before the lock.
  char *text = nullptr;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    return -2;
  useLimit(cudaLimitPrintfFifoSize);
  appendDeviceOutput({text, size_t(length)});
  std::free(text);
  return countArguments(format);
}

long long cu2cpp::v1::builtin::cycles() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point start = Clock::now();
  const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
  return static_cast<long long>(elapsed.count() * deviceProperties().clockRate);
}
