#!/usr/bin/env bash
# Follows docs/tutorial.md.
source "$(dirname "$0")/common.bash"

example cuda 1 tutorial >squares.cu
expect 0 '^998001$' cu2cc squares.cu --run
expect 0 'runs as a loop' cu2cpp --explain squares.cu -o squares.cpp
sed -i 's/if (i < n) //' squares.cu
expect 1 '^squares.cu:5.* error: .*\[out-of-bounds\]' cu2cc --sanitize squares.cu --run
