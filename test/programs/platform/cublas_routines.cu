// flags: -lcublas -lcublasLt
// cuBLAS at each level, in mixed types and in batches; cuBLASLt's epilogues; bad arguments.
#include "library_test.h"

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <unistd.h>

cublasHandle_t h;
const float one = 1, two = 2, zero = 0;
const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
const auto lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
float *a, *b, *out;

float *fresh() { return out = mixed<float>(32, 3); }
#define SHOW(count, call) { const int status = call; show(#call, status, out, count); }

void classic() {
  float *triangle = listed<float>({2, 1, -3, 4, -1, 2, 1, 3, 4});
  int index;
  SHOW(1, cublasSdot(h, 5, a, -2, b, 3, fresh()));
  SHOW(1, cublasSdot(h, 100000, mixed<float>(100000, 1), 1, mixed<float>(100000, 2), 1, fresh()));
  SHOW(1, cublasSnrm2(h, 5000, mixed<float>(10000, 1), 2, fresh()));
  SHOW(1, cublasSasum(h, 9000, mixed<float>(9000, 1), 1, fresh()));
  SHOW(1, cublasSnrm2(h, 0, a, 1, fresh()));
  cublasIsamin(h, 9, triangle, 1, &index);
  printf("least at %d\n", index);
  SHOW(6, cublasScopy(h, 3, a, -1, fresh(), 2));
  SHOW(4, cublasSrot(h, 4, fresh(), 1, mixed<float>(4, 9), 1, &two, &one));
  SHOW(4, cublasSgemv(h, T, 3, 2, &two, a, 4, b, 1, &one, fresh(), 2));
  SHOW(4, cublasSgbmv(h, N, 4, 4, 1, 1, &one, a, 3, b, 1, &zero, fresh(), 1));
  SHOW(6, cublasSger(h, 2, 3, &two, a, 1, b, 2, fresh(), 2));
  SHOW(3, cublasSsymv(h, upper, 3, &one, a, 3, b, 1, &two, fresh(), 1));
  SHOW(3, cublasSspmv(h, lower, 3, &one, a, b, 1, &two, fresh(), 1));
  SHOW(9, cublasSsyr2(h, lower, 3, &two, a, 1, b, 1, fresh(), 3));
  SHOW(3, cublasStrsv(h, upper, T, CUBLAS_DIAG_NON_UNIT, 3, triangle, 3, fresh(), 1));
  SHOW(6, cublasSsymm(h, CUBLAS_SIDE_RIGHT, lower, 3, 2, &one, a, 2, b, 3, &one, fresh(), 3));
  SHOW(9, cublasSsyrk(h, upper, T, 3, 2, &one, a, 2, &two, fresh(), 3));
  SHOW(8, cublasStrmm(h, CUBLAS_SIDE_LEFT, lower, N, CUBLAS_DIAG_UNIT, 3, 2, &two, a, 3, b, 3, fresh(), 4));
  SHOW(6, cublasStrsm(h, CUBLAS_SIDE_LEFT, lower, N, CUBLAS_DIAG_NON_UNIT, 3, 2, &two, triangle, 3, fresh(), 3));
  SHOW(6, cublasSgeam(h, T, N, 2, 3, &two, a, 3, &one, b, 4, fresh(), 2));
  SHOW(6, cublasSgeam(h, T, N, 2, 3, &one, a, 3, &zero, nullptr, 2, fresh(), 2));
  SHOW(6, cublasSdgmm(h, CUBLAS_SIDE_RIGHT, 2, 3, a, 2, b, -1, fresh(), 2));
  SHOW(4, cublasSgemm(h, N, N, 2, 2, 0, &one, a, 2, b, 2, &two, fresh(), 2));

  const cuComplex scale = {1, 2}, *x = (cuComplex *)a, *y = (cuComplex *)b;
  SHOW(2, cublasCdotc(h, 4, x, 1, y, 1, (cuComplex *)fresh()));
  SHOW(2, cublasCdotu(h, 4, x, 1, y, 2, (cuComplex *)fresh()));
  SHOW(1, cublasScnrm2(h, 4, x, 1, fresh()));
  SHOW(8, cublasCgemm(h, C, T, 2, 2, 3, &scale, x, 3, y, 2, &scale, (cuComplex *)fresh(), 2));
  SHOW(8, cublasCherk(h, lower, C, 2, 3, &two, x, 3, &zero, (cuComplex *)fresh(), 2));
  SHOW(8, cublasCgeam(h, C, T, 2, 2, &scale, x, 2, &scale, y, 2, (cuComplex *)fresh(), 2));
}

void mixedTypes() {
  half *x = mixed<half>(64, 1), *y = mixed<half>(64, 2), *z = mixed<half>(64, 3), halfOne = one;
  SHOW(4, cublasGemmEx(h, T, N, 2, 2, 8, &two, x, CUDA_R_16F, 8, y, CUDA_R_16F, 8, &one, fresh(), CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  show("Hgemm", cublasHgemm(h, N, T, 2, 3, 4, &halfOne, x, 2, y, 3, &halfOne, z, 3), z, 9);
  show("DotEx", cublasDotEx(h, 64, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, z, CUDA_R_16F, CUDA_R_32F), z, 1);
  show("AxpyEx", cublasAxpyEx(h, 3, &two, CUDA_R_32F, x, CUDA_R_16F, 1, z, CUDA_R_16F, 2, CUDA_R_32F), z, 6);
  int *sums = mixed<int>(16, 4), three = 3;
  show("int8", cublasGemmEx(h, T, N, 4, 4, 16, &three, mixed<int8_t>(64, 1), CUDA_R_8I, 16, mixed<int8_t>(64, 2), CUDA_R_8I, 16, &three, sums, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT), sums, 16);
}

void batches() {
  float *lu = listed<float>({1, 4, 2, 6, 2, 4, 1, 2});
  float **factors = listed<float *>({lu, lu + 4}), **results = listed<float *>({fresh(), out + 4});
  int *pivots = room<int>(4), *infos = room<int>(2), info;
  SHOW(8, cublasSgemmBatched(h, N, T, 2, 2, 2, &one, factors, 2, factors, 2, &one, results, 2, 2));
  show("getrf", cublasSgetrfBatched(h, 2, factors, 2, pivots, infos, 2), lu, 6);
  show("pivots", 0, pivots, 3);
  show("infos", 0, infos, 2);
  SHOW(4, cublasSgetrsBatched(h, T, 2, 2, factors, 2, pivots, results, 2, &info, 1));
  SHOW(4, cublasSgetriBatched(h, 2, factors, 2, pivots, results, 2, infos, 1));
  show("getrf with no pivots", cublasSgetrfBatched(h, 2, factors, 2, nullptr, infos, 1), lu, 4);
  SHOW(2, cublasSgelsBatched(h, N, 3, 2, 1, listed<float *>({listed<float>({1, 1, 1, 0, 1, 2})}), 3, results, 3, &info, infos, 1));
  float *large = room<float>(300 * 16 * 16);
  digest("many", cublasSgemmStridedBatched(h, N, N, 16, 16, 16, &one, mixed<float>(300 * 256, 5), 16, 256, mixed<float>(256, 6), 16, 0, &zero, large, 16, 256, 300), large, 300 * 256);
}

void captured() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
  float scale = 2;
  fresh();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSaxpy(h, 4, &scale, a, 1, out, 1);
  cudaStreamEndCapture(stream, &graph);
  scale = 100;
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  SHOW(4, cudaGraphLaunch(runnable, stream));
  cudaGraphExecDestroy(runnable), cudaGraphDestroy(graph);
  cublasSetStream(h, nullptr);
  cudaStreamDestroy(stream);
}

template <class In, class Out>
void matmul(const char *what, cudaDataType inType, cudaDataType outType, cublasLtEpilogue_t epilogue, cublasLtOrder_t order = CUBLASLT_ORDER_COL) {
  const int m = 16, n = 32, k = 48;
  const float alpha = 1.0f / 16;
  const bool byRows = order == CUBLASLT_ORDER_ROW;
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t layouts[3];
  cublasLtCreate(&lt);
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&layouts[0], inType, k, m, byRows ? m : k);
  cublasLtMatrixLayoutCreate(&layouts[1], inType, k, n, byRows ? n : k);
  cublasLtMatrixLayoutCreate(&layouts[2], outType, m, n, byRows ? n : m);
  for (auto layout : layouts)
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  Out *bias = mixed<Out>(n, 7), *auxiliary = mixed<Out>(m * n, 8), *d = room<Out>(m * n);
  cudaMemset(d, 0, m * n * sizeof(Out)); // A refused call leaves it as it is.
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) { cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value); };
  set(CUBLASLT_MATMUL_DESC_TRANSA, T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  if (epilogue & (CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_BGRADB))
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS || epilogue == CUBLASLT_EPILOGUE_DGELU) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(m));
  }
  if (sizeof(In) == 1)
    set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, listed<float>({2}));
  const int status = cublasLtMatmul(lt, operation, &alpha, mixed<In>(m * k, 1), layouts[0], mixed<In>(k * n, 2), layouts[1], &two, mixed<Out>(m * n, 3), layouts[2], d, layouts[2], nullptr, room<char>(1 << 22), 1 << 22, nullptr);
  show(what, status, d + m * n - 8, 8);
  show("  bias", 0, bias, 4);
  show("  auxiliary", 0, auxiliary + m, 4);
  for (auto layout : layouts)
    cublasLtMatrixLayoutDestroy(layout);
  cublasLtMatmulDescDestroy(operation);
  cublasLtDestroy(lt);
}

// NVIDIA's library also complains on stdout, which is kept out of the comparison.
#undef STATUS
#define STATUS(call) { \
    fflush(stdout); \
    const int kept = dup(1); \
    dup2(2, 1); \
    const int status = call; \
    fflush(stdout); \
    dup2(kept, 1), close(kept); \
    printf("%s: %d\n", #call, status); \
  }

void badArguments() {
  STATUS(cublasSgemm(nullptr, N, N, 2, 2, 2, &one, a, 2, b, 2, &one, out, 2));
  STATUS(cublasSgemm(h, N, N, -1, 2, 2, &one, a, 2, b, 2, &one, out, 2));
  STATUS(cublasSgemm(h, T, N, 2, 2, 3, &one, a, 2, b, 3, &one, out, 2));
  STATUS(cublasSgemm(h, N, N, 2, 2, 2, nullptr, a, 2, b, 2, &one, out, 2));
  STATUS(cublasSgemv(h, N, 2, 2, &one, a, 1, b, 1, &one, out, 1));
  STATUS(cublasSaxpy(h, -1, &one, a, 1, out, 1));
  STATUS(cublasSgeam(h, T, N, 2, 2, &one, out, 2, &one, b, 2, out, 2));
  STATUS(cublasSsyrk(h, CUBLAS_FILL_MODE_FULL, N, 2, 2, &one, a, 2, &one, out, 2));
  STATUS(cublasGemmEx(h, N, N, 2, 2, 2, &one, a, CUDA_R_32F, 2, b, CUDA_R_16F, 2, &one, out, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasDotEx(h, 2, a, CUDA_R_32F, 1, b, CUDA_R_64F, 1, out, CUDA_R_32F, CUDA_R_32F));
  STATUS(cublasSetVector(2, 0, a, 1, out, 1));
  STATUS(cublasDestroy(nullptr));
  puts(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE));
}

int main() {
  cublasCreate(&h);
  a = mixed<float>(32, 1), b = mixed<float>(32, 2);
  classic();
  mixedTypes();
  batches();
  captured();
  matmul<float, float>("by rows", CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_ORDER_ROW);
  matmul<float, float>("relu", CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_RELU_BIAS);
  matmul<float, float>("gelu", CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  matmul<float, float>("gelu's gradient", CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_DGELU);
  matmul<float, float>("bias's gradient", CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_BGRADB);
  matmul<half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLASLT_EPILOGUE_BIAS);
  matmul<__nv_fp8_e4m3, half>("fp8", CUDA_R_8F_E4M3, CUDA_R_16F, CUBLASLT_EPILOGUE_BIAS);
  badArguments();
  cublasDestroy(h);
}
