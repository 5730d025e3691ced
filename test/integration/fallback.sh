#!/usr/bin/env bash
# When a kernel runs as written though it has a lowered form, and how a test can forbid that.
source "$(dirname "$0")/common.bash"

cat >main.cu <<'CUDA'
#include <cstdio>
__managed__ int lines[64];
__global__ void fill(int *out) { out[threadIdx.x] = __builtin_LINE(); }
__global__ void waits(int *flag) { while (atomicMax(flag, 0) == 0) {} }
int main(int count, char **) {
  fill<<<1, 64>>>(lines);
  if (count > 1) waits<<<1, 1>>>(lines);
  const cudaError_t status = cudaDeviceSynchronize();
  printf("lines %d %d\n", lines[63], __builtin_LINE());
  return status != cudaSuccess;
}
CUDA
required=(env CU2CPP_REQUIRE_LOWERED=1)
as_written="main.cu:3: error: kernel 'fill' would run one thread at a time.*\[not-lowered]"

quiet cu2cc -cuda main.cu -o main.cpp.ii
quiet cu2cc main.cpp.ii -o program
expect 0 '^lines 3 9$' "${required[@]}" ./program
expect 0 '^lines 3 9$' ./program waits
expect 1 "main.cu:4: error: kernel 'waits' would run on fibers" "${required[@]}" ./program waits

# A form that was made for another runtime is not even compiled, nor is its header read.
sed -E -e 's/^(#if CU2CPP_LOWERED)\([0-9]+\)$/\1(0)\nnonsense/' -e 's|cu2cpp/lowered.h|gone.h|' \
  main.cpp.ii >other.cpp.ii
quiet cu2cc other.cpp.ii -o program
expect 0 '^lines 3 9$' ./program
expect 1 "$as_written" "${required[@]}" ./program

# A form that does not compile fails a strict build only. The user's own errors are shown once.
sed 's/^#else$/nonsense;\n&/' main.cpp.ii >faulty.cpp.ii
expect 1 "error: .*nonsense" env CU2CPP_STRICT_LOWERING=1 cu2cc -c faulty.cpp.ii
unset CU2CPP_STRICT_LOWERING
cu2cc faulty.cpp.ii -o program 2>report
expect 0 '^faulty.cpp.ii: remark: .*\[lowering-failed]$' cat report
! grep 'error:' report || fail "a build that succeeds reports errors"
expect 0 '^lines 3 9$' ./program
expect 1 "$as_written" "${required[@]}" ./program
echo 'int wrong = undeclared;' >>faulty.cpp.ii
! cu2cc -c faulty.cpp.ii 2>report || fail "an error in the user's code passes"
[[ $(grep -cE 'error:|remark:' report) == 1 ]] || fail "more than the user's error: $(cat report)"
