#!/usr/bin/env bash
# --sanitize holds a program to what CUDA promises, advises the fix that fits, and reports however
# the program ends.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=test/integration/checker/scenarios.bash
source "$CU2CPP_SOURCE_DIR/test/integration/checker/scenarios.bash"
cp "$CU2CPP_SOURCE_DIR"/test/integration/checker/*.cu .

cu2cc --sanitize -w -arch=sm_90 libraries.cu -o libraries -lcublas -lcufft -lcurand -lcusolver -lcusparse
check_scenarios libraries.cu ./libraries

cu2cc --sanitize -w -arch=sm_90 fixes.cu -o fixes
check_scenarios fixes.cu ./fixes

cu2cc --sanitize -w --use_fast_math flushing.cu -o flushing
check_scenarios flushing.cu ./flushing

cu2cc --sanitize -w -arch=sm_90 --extended-lambda promises.cu -o promises
check_scenarios promises.cu ./promises '' latch
expect 1 'usual fix: wait for the copy.* then pass a barrier' ./promises copies
expect 1 'usual fix: use atomics of device scope' ./promises scopes
expect 1 'usual fix: put __threadfence\(\) between' ./promises unfenced-lock
expect 1 'usual fix: put __threadfence\(\) between' ./promises last-block
expect 1 'usual fix: put __threadfence\(\) right after taking the lock' ./promises late-fence
expect 1 'usual fix: put __syncthreads\(\) before the fence' ./promises early-signal
expect 1 'usual fix: if the kernel waits for this word' ./promises latch
expect 1 'usual fix: if the kernel waits for this word' ./promises atomic-latch
expect 1 'usual fix: if the kernel waits for this word' ./promises counted-latch
expect 1 'usual fix: add an edge' ./promises branches
expect 1 'usual fix: the rows hold 32 bytes and lie [0-9]+ apart' ./promises pitch
expect 1 'a graph repeats this copy from host memory.*\[use-after-free\]' ./promises dead-local
CU2CPP_SARIF=log.sarif expect 1 'Assertion .value == 0. failed' ./promises assert
grep -q '"ruleId": "failed-kernel"' log.sarif || fail 'the log lacks the failed assertion'

# The kernel never ends. A shell in the background ignores SIGINT, which its children inherit.
ulimit -c 0
for name in INT TERM ABRT SEGV; do
  number=$(kill -l $name)
  rm -f page.html
  CU2CPP_REPORT=page.html expect $((128 + number)) 'element 64 .*\[out-of-bounds\]' \
    env --default-signal ./promises signal "$number"
  grep -q '1 defect found' page.html || fail "SIG$name lost the page"
done
