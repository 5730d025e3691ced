#!/usr/bin/env bash
# Follows docs/tutorial.md.
source "$(dirname "$0")/common.bash"

example cuda 1 tutorial >squares.cu
expect 0 '^998001$' cu2cc squares.cu --run
expect 0 'runs as a loop' cu2cpp --explain squares.cu -o squares.cpp
expect 0 'squares .* lowered$' env CU2CPP_PROFILE=1 cu2cc squares.cu --run
sed 's/<<<4, 256>>>/<<<1, 2048>>>/' squares.cu >large.cu
expect 0 '^large.cu:12: error: .* 1024 \[unchecked-error\]' cu2cc large.cu --run
sed -i 's/if (i < n) //' squares.cu
expect 1 '^squares.cu:5.* error: .*\[out-of-bounds\]' cu2cc --sanitize squares.cu --run
