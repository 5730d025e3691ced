// Library calls as accesses. Runs the scenario that its argument names, as defects.cu does.
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <string>
#include <vector>

__device__ float symbol[16];

__global__ void fill(float *x) { x[threadIdx.x] = 3; }
__global__ void fillLower(float *a) {
  if (threadIdx.x > blockIdx.x)
    a[blockIdx.x * 4 + threadIdx.x] = 1;
}

std::vector<void *> allocations;

template <class T = float> T *unset(size_t count) {
  T *memory;
  cudaMalloc(&memory, count * sizeof(T));
  allocations.push_back(memory);
  return memory;
}
template <class T> T *upload(std::vector<T> values) {
  T *memory = unset<T>(values.size());
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}
float *ones(size_t count) { return upload(std::vector<float>(count, 1)); }

void blas(const std::string &scenario) {
  cublasHandle_t h;
  cublasCreate(&h);
  const float one = 1, zero = 0;
  float host[16] = {}, *a = ones(16), *x = ones(4), *c = unset(16), *lower = unset(16);
  const auto N = CUBLAS_OP_N;
  fillLower<<<4, 4>>>(lower);
  if (scenario == "clean") {
    // Nothing is read of a result that zero scales, of the other triangle or of a unit diagonal.
    cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 4);
    cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 4, lower, 4, x, 1);
    // The last column needs no padding.
    cublasSgemv(h, CUBLAS_OP_T, 2, 3, &one, ones(10), 4, x, 1, &zero, unset(5), -2);
    cublasSdot(h, 16, a, 1, c, 1, host);
    // Two streams may write rows of one matrix.
    cudaStream_t other;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cublasSscal(h, 4, &one, c, 4);
    cublasSetStream(h, other);
    cublasSscal(h, 4, &one, c + 1, 4);
  }
  if (scenario == "sizes") {
    cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 8); // sizes: out-of-bounds
    cublasSgemv(h, N, 2, 8, &one, a, 2, x, 1, &one, x, 1);        // sizes: out-of-bounds
  }
  if (scenario == "unset") {
    cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4); // unset: uninitialized
    const auto upper = CUBLAS_FILL_MODE_UPPER;
    cublasStrsv(h, upper, N, CUBLAS_DIAG_UNIT, 4, lower, 4, x, 1); // unset: uninitialized
  }
  if (scenario == "host") {
    cublasSaxpy(h, 4, &one, host, 1, x, 1);   // host: host-pointer-on-device
    cublasSaxpy(h, 4, &one, symbol, 1, x, 1); // host: host-pointer-on-device
    float *as[] = {a}, *cs[] = {c};
    cublasSgemmBatched(h, N, N, 4, 4, 4, &one, as, 4, as, 4, &zero, cs, 4, 1); // host: host-pointer-on-device
    cudaDeviceSynchronize();
  }
  if (scenario == "scalars") {
    cublasSscal(h, 4, a, x, 1);      // scalars: device-pointer-on-host
    cublasSdot(h, 4, x, 1, x, 1, c); // scalars: device-pointer-on-host
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    cublasSscal(h, 4, &one, x, 1); // scalars: host-pointer-on-device
    cublasSnrm2(h, 4, x, 1, host); // scalars: host-pointer-on-device
  }
  if (scenario == "stream") {
    cudaStream_t other;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    fill<<<1, 4, 0, other>>>(x);
    cublasSasum(h, 4, x, 1, host); // stream: stream-race
  }
  cublasDestroy(h);
}

void others(const std::string &scenario) {
  const bool isWrong = scenario == "others";
  const int shortage = isWrong ? 1 : 0;

  cufftHandle plan;
  cufftPlan2d(&plan, 4, 8, CUFFT_R2C);
  cufftExecR2C(plan, ones(32), unset<cufftComplex>(20 - shortage)); // others: out-of-bounds

  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandGenerateUniformDouble(generator, unset<double>(8 - shortage), 8); // others: out-of-bounds

  cusolverDnHandle_t solver;
  cusolverDnCreate(&solver);
  int info, *deviceInfo = isWrong ? &info : unset<int>(1);
  cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 1, ones(1), 1, unset(1), 1, deviceInfo); // others: host-pointer-on-device

  cusparseHandle_t sparse;
  cusparseCreate(&sparse);
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseCreateCsr(&a, 2, 2, 2, upload<int>({0, 1, 2}), upload<int>({0, 1}), ones(2), CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, 2, isWrong ? unset(2) : ones(2), CUDA_R_32F);
  cusparseCreateDnVec(&y, 2, unset(2), CUDA_R_32F);
  const float one = 1, zero = 0;
  const auto N = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseSpMV(sparse, N, &one, a, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr); // others: uninitialized

  float total, *in = ones(8 - shortage), *out = unset(1);
  size_t bytes;
  cub::DeviceReduce::Sum(nullptr, bytes, in, out, 8);
  char *storage = unset<char>(bytes);
  cub::DeviceReduce::Sum(storage, bytes, in, out, 8);                    // others: out-of-bounds
  cub::DeviceReduce::Sum(storage, bytes, in, isWrong ? &total : out, 4); // others: host-pointer-on-device
  cudaDeviceSynchronize();
}

int main(int, char **arguments) {
  const std::string scenario = arguments[1];
  blas(scenario);
  others(scenario);
  for (void *memory : allocations)
    cudaFree(memory);
}
