// The runtime links none of the libraries, and so has a table of its own.
#include "notices/LibraryStatuses.h"

#include <cublas_api.h>
#include <cufft.h>
#include <curand.h>
#include <cusolver_common.h>
#include <cusparse.h>

#include <array>

namespace cu2cpp::runtime {
namespace {

struct Status {
  std::string_view library;
  int value;
  const char *name;
};

#define STATUS(library, name)                                                                      \
  Status { #library, name, #name }
constexpr std::array kStatuses = {
    STATUS(cublas, CUBLAS_STATUS_NOT_INITIALIZED),
    STATUS(cublas, CUBLAS_STATUS_ALLOC_FAILED),
    STATUS(cublas, CUBLAS_STATUS_INVALID_VALUE),
    STATUS(cublas, CUBLAS_STATUS_MAPPING_ERROR),
    STATUS(cublas, CUBLAS_STATUS_EXECUTION_FAILED),
    STATUS(cublas, CUBLAS_STATUS_NOT_SUPPORTED),
    STATUS(cufft, CUFFT_INVALID_PLAN),
    STATUS(cufft, CUFFT_ALLOC_FAILED),
    STATUS(cufft, CUFFT_INVALID_TYPE),
    STATUS(cufft, CUFFT_INVALID_VALUE),
    STATUS(cufft, CUFFT_EXEC_FAILED),
    STATUS(cufft, CUFFT_INVALID_SIZE),
    STATUS(cufft, CUFFT_NOT_SUPPORTED),
    STATUS(curand, CURAND_STATUS_NOT_INITIALIZED),
    STATUS(curand, CURAND_STATUS_ALLOCATION_FAILED),
    STATUS(curand, CURAND_STATUS_TYPE_ERROR),
    STATUS(curand, CURAND_STATUS_OUT_OF_RANGE),
    STATUS(curand, CURAND_STATUS_LENGTH_NOT_MULTIPLE),
    STATUS(curand, CURAND_STATUS_PREEXISTING_FAILURE),
    STATUS(curand, CURAND_STATUS_INITIALIZATION_FAILED),
    STATUS(cusolver, CUSOLVER_STATUS_NOT_INITIALIZED),
    STATUS(cusolver, CUSOLVER_STATUS_INVALID_VALUE),
    STATUS(cusolver, CUSOLVER_STATUS_EXECUTION_FAILED),
    STATUS(cusparse, CUSPARSE_STATUS_NOT_INITIALIZED),
    STATUS(cusparse, CUSPARSE_STATUS_INVALID_VALUE),
    STATUS(cusparse, CUSPARSE_STATUS_EXECUTION_FAILED),
    STATUS(cusparse, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED),
    STATUS(cusparse, CUSPARSE_STATUS_NOT_SUPPORTED),
};
#undef STATUS

} // namespace

std::string libraryStatusName(std::string_view call, int status) {
  for (const Status &known : kStatuses)
    if (known.value == status && call.starts_with(known.library))
      return known.name;
  return std::to_string(status);
}

} // namespace cu2cpp::runtime
