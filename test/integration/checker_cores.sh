#!/usr/bin/env bash
# --sanitize spreads a grid over the cores, and gives the results and reports that one core gives.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=test/integration/checker/scenarios.bash
source "$CU2CPP_SOURCE_DIR/test/integration/checker/scenarios.bash"
cp "$CU2CPP_SOURCE_DIR/test/integration/checker/cores.cu" .

cu2cc --sanitize -w cores.cu -o cores
export CU2CPP_THREADS=4
quiet ./cores stacks
check_scenarios cores.cu ./cores >/dev/null
expect 4 'error: .*trap' ./cores loop

for scenario in results overrun ends peek unset reuse loop; do
  CU2CPP_THREADS=1 ./cores $scenario >one 2>&1 || echo "status $?" >>one
  for CU2CPP_THREADS in 2 2 3 4 8; do
    ./cores $scenario >several 2>&1 || echo "status $?" >>several
    diff one several || fail "$scenario: $CU2CPP_THREADS threads do not give what one gives"
  done
done
