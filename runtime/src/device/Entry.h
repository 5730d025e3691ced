// The way in for every call of the API, and whether this process has made one.
#pragma once

#include "errors/Errors.h"

#include <functional>

namespace cu2cpp::runtime {

/// What a call needs before it may go ahead, as bits. A GPU gave each call's.
constexpr unsigned kNeedsDevices = 0;    ///< Only that one is visible, as every call does.
constexpr unsigned kNeedsHostThread = 1; ///< It is refused inside a host function.
constexpr unsigned kNeedsContext = 2;    ///< The runtime API binds one if the thread has none.
constexpr unsigned kNeedsNoFault = 4;    ///< It returns the sticky error.
constexpr unsigned kNeedsNoCapture = 8;  ///< Only the relaxed mode permits it beside a capture.
constexpr unsigned kNeedsParent = 16;    ///< A forked child may not make it. The others imply this.
constexpr unsigned kUsualNeeds = kNeedsHostThread | kNeedsContext | kNeedsNoFault;

/// Returns the status with which the call is refused, if it is.
cudaError_t enterCall(unsigned needs);

/// Runs the body of an API call if its needs are met, and reports its status.
template <class Body> cudaError_t apiCall(unsigned needs, Body &&body) {
  const cudaError_t refusal = enterCall(needs);
  return report(refusal != cudaSuccess ? refusal : body());
}

template <class Body> cudaError_t apiCall(Body &&body) { return apiCall(kUsualNeeds, body); }

/// For a call that would act at once if a capture recorded it, such as cudaMalloc.
template <class Body> cudaError_t uncapturableCall(Body &&body) {
  return apiCall(kUsualNeeds | kNeedsNoCapture, body);
}

/// Does nothing after the first time.
void startRuntime();
bool runtimeHasStarted();

/// Whether the process was forked from one in which the runtime had started.
bool isForkedChild();

/// While one lives, calls of the runtime API act for the driver API: they bind no context, and
/// leave the last error as it was.
class DriverCallScope {
public:
  DriverCallScope();
  ~DriverCallScope();
  DriverCallScope(const DriverCallScope &) = delete;
  DriverCallScope &operator=(const DriverCallScope &) = delete;

private:
  bool wasInside_;
  cudaError_t lastError_;
};

/// Runs a host function or a callback of the program's, which may not call the API.
void callHostFunction(const std::function<void()> &function);

} // namespace cu2cpp::runtime
