// Names every status of the driver API.
#include "errors/Errors.h"

#include <cuda.h>

using namespace cu2cpp::runtime;

namespace {

struct ErrorText {
  const char *name, *description;
};

ErrorText textOf(CUresult error) {
  switch (error) {
#define CU2CPP_ERROR(name, value, text)                                                            \
  case name:                                                                                       \
    return {#name, text};
#include <cu2cpp/api/driver_errors.def>
#undef CU2CPP_ERROR
  }
  return {nullptr, nullptr};
}

CUresult giveText(const char **out, const char *text) {
  return answer(out, text) == cudaSuccess && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUresult cuGetErrorName(CUresult error, const char **name) {
  return giveText(name, textOf(error).name);
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  return giveText(text, textOf(error).description);
}
