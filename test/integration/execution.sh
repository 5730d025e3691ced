#!/usr/bin/env bash
# Failed launches, progress with any number of workers, and fibers under the compilers' sanitizers.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
here=$CU2CPP_SOURCE_DIR/test/integration/execution
warp=$CU2CPP_SOURCE_DIR/test/programs/warp

cu2cc "$here/failures.cu" -o failures

# fails HOW STATUS PATTERN...: the launch gives the status, and prints each pattern.
fails() {
  expect 0 "^$2, then 16384$" ./failures "$1"
  for pattern in "${@:3}"; do
    expect 0 "$pattern" ./failures "$1"
  done
}

cu2cc "$warp/progress.cu" -o progress
for CU2CPP_THREADS in 1 5; do
  export CU2CPP_THREADS
  fails wild cudaErrorIllegalAddress 'failures.cu:14: error: .*\[illegal-address\]' \
    "kernel 'wild', block \(5,0,0\)$"
  fails overflow cudaErrorIllegalAddress '\[stack-overflow\]'
  fails assert cudaErrorAssert 'failures.cu:18: error: .*\[assert\]' \
    "'asserts', block \(2,0,0\), thread \(40,0,0\)"
  fails trap cudaErrorLaunchFailure 'failures.cu:20: error: .*\[trap\]'
  fails stuck cudaErrorLaunchFailure 'failures.cu:23: error: .*\[deadlock\]'
  fails grid-exit cudaErrorLaunchFailure 'failures.cu:28: error: .*\[deadlock\]'
  fails grid-plain cudaErrorLaunchFailure '\[grid-sync\]'
  fails others-wait cudaErrorAssert
  quiet ./progress
done
cu2cc --schedule=fibers "$here/failures.cu" -o on-fibers
expect 0 'failures.cu:23: error: .*\[deadlock\]' ./on-fibers stuck
expect 0 'failures.cu:24: note: thread \(16,0,0\) and 15 more wait at this barrier' ./on-fibers stuck
expect 139 '' ./failures host-fault
expect 42 '' ./failures host-handler

cu2cc "$here/resources.cu" -o resources
CU2CPP_THREADS=2 quiet ./resources

for sanitizer in address thread; do
  cu2cc -G -ccbin g++ -Xcompiler -fsanitize=$sanitizer "$warp/grid_sync.cu" -o sanitized
  # GCC 12's sanitizers can fail to start when addresses are randomised widely.
  setarch -R ./sanitized 2>&1 | diff - "$warp/grid_sync.out" || fail "under -fsanitize=$sanitizer"
done
