# The coverage data agrees with the headers and the manual, and what we lack is named as such.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"

"$CU2CPP_SOURCE_DIR/tools/coverage" data | diff "$CU2CPP_SOURCE_DIR/lib/Rules/Coverage.def" - ||
  fail "the data and the headers disagree; run tools/coverage update"
"$CU2CPP_SOURCE_DIR/tools/coverage" page | diff "$CU2CPP_SOURCE_DIR/docs/coverage.md" - ||
  fail "the page and the data disagree; run tools/coverage update"

# Each function of a library is defined in it.
libraries=("$CU2CPP_BUILD_DIR"/lib/cu2cpp/lib64/libcu2cpp_cu*.so)
nm -D --defined-only -j "${libraries[@]}" | sed 's/_v2$//' >defined
grep -oP '^HAS\(\Kcu(blas|rand|fft|sparse|solver)[A-Z]\w*' \
  "$CU2CPP_SOURCE_DIR/lib/Rules/Coverage.def" >declared
! grep -vxFf defined declared || fail "those functions are declared but not defined"

# A program pays for no library's header that it does not include.
touch empty.cu
cu2cpp empty.cu -o empty.cpp -MF empty.d
expect 0 'cuda_runtime.h' cat empty.d
expect 1 '' grep -E 'include/(cub|thrust|cuda/|cuda_[bf]|cu(blas|fft|rand|s)|mma|coop|cu2cpp/narrow)' empty.d

cat >lacking.cu <<'END'
#include <cub/warp/warp_scan.cuh>
void f() {
  cudaGLSetGLDevice(0);
  cublasZgemm3m(0);
  cub::DeviceSpmv::CsrMV();
  cudaMaloc(nullptr, 1);
  cublasCreate(nullptr);
  cudaExternalMemoryHandleDesc handle;
}
#include <cudnn.h>
END
cu2cpp --check lacking.cu 2>report && fail "lacking.cu was accepted"
for wanted in "3:3: error: 'cudaGLSetGLDevice'" "4:3: error: 'cublasZgemm3m'" \
  "5:8: error: 'cub::DeviceSpmv'" "8:3: error: 'cudaExternalMemoryHandleDesc'" "10:10: error: <cudnn.h>"; do
  expect 0 "lacking.cu:$wanted is not supported by cu2cpp \[unsupported\]" cat report
done
# A slip of the pen and a missing #include are the program's own.
expect 0 "lacking.cu:6:3: error: use of undeclared identifier 'cudaMaloc'" cat report
expect 0 "lacking.cu:7:3: error: use of undeclared identifier 'cublasCreate'" cat report
