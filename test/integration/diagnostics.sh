#!/usr/bin/env bash
# Checks each line of test/diagnostics/*.cases in a namespace of its own. A line gets exactly the
# errors and warnings that its comment names, and none if it has no comment.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"

for cases in "$CU2CPP_SOURCE_DIR"/test/diagnostics/*.cases; do
  awk '/^(#|\/\/|$)/ { print; next }
       { sub(/ *\/\/ .*/, ""); print "namespace line" NR " { " $0 " }" }' "$cases" >cases.cu
  awk -F ' // ' '!/^\/\// && NF > 1 { n = split($2, names, " "); while (n) print NR, names[n--] }' \
    "$cases" | sort -nk1 -k2 >expected
  read -ra flags <<<"$(sed -n 's|^// flags: ||p' "$cases")"
  status=0
  cu2cpp --check "${flags[@]}" cases.cu 2>report || status=$?
  ((status <= 1)) || fail "$cases: exit status $status"
  sed -En 's/^cases.cu:([0-9]+):[0-9]+: (error|warning): .*\[(.*)\]$/\1 \3/p' report |
    sort -u | sort -nk1 -k2 >found
  diff expected found || fail "$cases: lines and names expected (<) and found (>)"
  if grep -E 'prelude|cu2cpp::|cudaConfigureCall|annotate|cu2cpp/include' report; then
    fail "$cases: a message shows our headers"
  fi
done
