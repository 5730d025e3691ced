#!/usr/bin/env bash
# Explicit vector code gives what fibers give, at every width, and --explain tells the truth of it.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
cp "$CU2CPP_SOURCE_DIR/test/integration/vectors/kernels.cu" .

cu2cc -G kernels.cu -o reference
./reference >expected
! grep -v cudaSuccess expected || fail "a kernel fails on fibers"

agrees() {
  cu2cc --explain "$@" kernels.cu -o program 2>remarks || fail "$(cat remarks)"
  CU2CPP_REQUIRE_LOWERED=1 ./program | diff expected - || fail "with $*"
}

agrees -O3
CU2CPP_ALWAYS_VECTORS=1 agrees -O3
while IFS=: read -r line mark; do
  ending='[,\[]'
  [[ $mark != *whole ]] || ending=' \['
  grep -qE "^kernels.cu:$line: remark: .* runs [0-9]+ at a time ?$ending" remarks ||
    fail "line $line is not '$mark':"$'\n'"$(cat remarks)"
done < <(grep -noE '// vectors( whole)?$' kernels.cu)

if [[ $(uname -m) == x86_64 ]]; then
  CU2CPP_ALWAYS_VECTORS=1 agrees -Xcompiler -march=x86-64
  # Few machines can run this, but the plugin verifies what it makes.
  expect 0 'runs 16 at a time' cu2cc --explain -Xcompiler -march=x86-64-v4 -c kernels.cu
fi

cu2cc --explain --vectors=auto -c kernels.cu 2>remarks
! grep 'at a time' remarks || fail "--vectors=auto should leave the plugin out"
