#!/usr/bin/env bash
# Follows docs/tutorial.md, and the README's first example.
source "$(dirname "$0")/common.bash"

example cuda 1 tutorial >squares.cu
expect 0 '^998001$' cu2cc squares.cu --run
expect 0 'runs as a loop' cu2cpp --explain squares.cu -o squares.cpp
example cpp 1 tutorial >shown
cu2cpp --readable squares.cu | sed -n '/^void squares/,/^}/p' | diff shown - ||
  fail "the tutorial's translation (<) is not the real one (>)"
expect 0 'squares .* lowered$' env CU2CPP_PROFILE=1 cu2cc squares.cu --run
sed 's/<<<4, 256>>>/<<<1, 2048>>>/' squares.cu >large.cu
expect 0 '^large.cu:12: error: .* 1024 \[unchecked-error\]' cu2cc large.cu --run
sed -i 's/if (i < n) //' squares.cu
expect 1 '^squares.cu:5.* error: .*\[out-of-bounds\]' cu2cc --sanitize squares.cu --run

example cuda 1 ../README >reverse.cu
example cpp 1 ../README >shown
cu2cpp --readable reverse.cu | sed -n '/^void reverse/,$p' | diff shown - ||
  fail "the README's translation (<) is not the real one (>)"
sed -i /__syncthreads/d reverse.cu
echo 'int main() { int *p; cudaMallocManaged(&p, 256); cudaMemset(p, 0, 256); reverse<<<1, 64>>>(p); cudaFree(p); }' >>reverse.cu
cu2cc --sanitize reverse.cu --run 2>report && fail "the README's race is not found"
example text 1 ../README | diff - <(head -n 3 report) ||
  fail "the README's report (<) is not the real one (>)"
