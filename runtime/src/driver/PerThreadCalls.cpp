// The twins that files built with --default-stream per-thread call.

// Each twin takes its parameters from the one function of its name.
#define CU2CPP_NO_OVERLOADS

#include "streams/StreamCalls.h"

#include <cu2cpp/abi.h>
#include <cuda.h>

#include <tuple>

namespace {

template <size_t Index, class Status, class... Parameters>
std::tuple_element_t<Index, std::tuple<Parameters...>> parameterOf(Status (*)(Parameters...));
template <class Status, class... Parameters> Status statusOf(Status (*)(Parameters...));

} // namespace

// EACH_N(f, name) is f(name, 0), ..., f(name, N - 1).
#define EACH_1(f, name) f(name, 0)
#define EACH_2(f, name) EACH_1(f, name), f(name, 1)
#define EACH_3(f, name) EACH_2(f, name), f(name, 2)
#define EACH_4(f, name) EACH_3(f, name), f(name, 3)
#define EACH_5(f, name) EACH_4(f, name), f(name, 4)
#define EACH_6(f, name) EACH_5(f, name), f(name, 5)
#define EACH_7(f, name) EACH_6(f, name), f(name, 6)
#define EACH_8(f, name) EACH_7(f, name), f(name, 7)
#define EACH_9(f, name) EACH_8(f, name), f(name, 8)
#define EACH_10(f, name) EACH_9(f, name), f(name, 9)
#define EACH_11(f, name) EACH_10(f, name), f(name, 10)
#define PARAMETER(name, index) decltype(parameterOf<index>(name)) argument##index
#define ARGUMENT(name, index) argument##index

#define CU2CPP_STREAM_CALL(name, arity)                                                            \
  extern "C" CU2CPP_API decltype(statusOf(name)) name##_ptsz(EACH_##arity(PARAMETER, name)) {      \
    const cu2cpp::runtime::PerThreadDefault scope;                                                 \
    return name(EACH_##arity(ARGUMENT, name));                                                     \
  }
#include <cu2cpp/api/driver_stream_calls.def>
#include <cu2cpp/api/stream_calls.def>

extern "C" CU2CPP_API void cu2cppConfigure_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                                cudaStream_t stream, cu2cpp::Site site) {
  cu2cpp::configure(grid, block, sharedBytes, stream ? stream : cudaStreamPerThread, site);
}
