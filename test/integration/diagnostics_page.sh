#!/usr/bin/env bash
# Keeps docs/diagnostics.md in step with the table: a section for each name, whose first example
# gets that diagnostic and whose second gets none.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
page=$CU2CPP_SOURCE_DIR/docs/diagnostics.md

tr -d '\n' <"$CU2CPP_SOURCE_DIR/lib/Rules/Diagnostics.def" |
  grep -oP 'DIAG\(\w+, \w+,\s+"\K[^"]+' | sort -u >table
sed -n 's/^### //p' "$page" | sort >sections
diff table sections || fail "the names in the table (<) and on the page (>) differ"

# Each example lies in a namespace, and in a file named after its section. An error of Clang's
# silences some warnings, so the warnings' examples are checked apart.
awk '/^## / { group = /Warnings/ ? "warnings.cu" : "errors.cu" }
     /^### / { name = $2; count = 0 }
     /^```$/ && file { print "}" >file; file = "" }
     file { print >file }
     /^```cuda/ { file = ++count == 1 ? group : "fixed.cu"
                  if (count == 1) print name, name >"expected"
                  printf "namespace example%d {\n#line 1 \"%s\"\n", NR, name >file }' "$page"
quiet cu2cpp --check fixed.cu
cu2cpp --check errors.cu warnings.cu 2>report && fail "the failing examples pass"
sed -En 's/^([^:]+):[0-9:]+ (error|warning): .*\[(.*)\]$/\1 \3/p' report | sort -u >found
sort expected | diff - found || fail "examples and diagnostics expected (<) and found (>)"
