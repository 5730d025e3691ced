#!/usr/bin/env bash
# C++ that earlier releases emitted must still build, and print what a GPU printed.
source "$(dirname "$0")/common.bash"

read -ra package <<<"$(pkg-config --cflags --libs cu2cpp)"
for source in "$CU2CPP_SOURCE_DIR"/test/stored/*/*.cc; do
  clang++-19 -w -O1 -march=native "$source" "${package[@]}" -o program
  ./program | diff "${source%.cc}.out" - || fail "$source prints something else now"
done
