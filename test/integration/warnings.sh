# Our headers, and what the translator writes, draw no warning in a strict build of the user's.
source "$(dirname "$0")/common.bash"
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

# Makefiles name the toolkit's folder with -I, so there it is no system folder.
toolkit=-I$CU2CPP_BUILD_DIR/lib/cu2cpp/include
printf '#include <%s.h>\n' cuda cuda_runtime cuda_occupancy cublas_v2 cufft curand cusparse \
  cusolverDn nvtx3/nvToolsExt >plain.h
quiet gcc -std=c99 -fsyntax-only "${strict[@]}" "$toolkit" -x c plain.h
quiet g++ -std=c++11 -fsyntax-only "${strict[@]}" "$toolkit" -x c++ plain.h
printf '#include <%s.h>\n' cublasLt cuda_fp4 >>plain.h
quiet g++ -std=c++14 -fsyntax-only "${strict[@]}" "$toolkit" -x c++ plain.h

cat >sum.cu <<'END'
__constant__ float scale = 2;
__global__ void sum(const float *in, float *out, unsigned n) {
  __shared__ float part[64];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? expf(in[i / n]) * scale : 0.0f;
  for (unsigned step = 32; step > 0; step >>= 1) {
    __syncthreads();
    if (t < step) part[t] += part[t + step];
  }
  atomicAdd(out, __shfl_down_sync(~0u, part[0], 1));
}
int main() { sum<<<1, 64>>>(nullptr, nullptr, 0); }
END
quiet cu2cpp sum.cu -o sum.cpp
read -ra package <<<"$(pkg-config --cflags cu2cpp)"
for compiler in g++ "${CU2CPP_CLANG:-clang++-19}"; do
  quiet "$compiler" -fsyntax-only "${strict[@]}" "${package[@]}" sum.cpp
done

# Where Clang stands in for g++, -Wall gives only the warnings that g++'s would.
echo 'class Table { int spare; public: int rows[2][2] = {1, 2, 3, 4}; void f() {} };;' >table.cu
echo '_Pragma("nv_exec_check_disable") template <class T> __host__ __device__ void g() {}' >>table.cu
quiet cu2cc -c -Xcompiler -Wall,-Wextra table.cu
expect 0 'Wmissing-braces' cu2cc -c -Xcompiler -Wall,-Wmissing-braces table.cu
