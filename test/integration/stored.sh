#!/usr/bin/env bash
# C++ of every format must still build, after --upgrade if need be, and print what a GPU printed.
source "$(dirname "$0")/common.bash"
stored=$CU2CPP_SOURCE_DIR/test/stored
headers=$CU2CPP_SOURCE_DIR/runtime/include/cu2cpp
read -ra cflags <<<"$(pkg-config --cflags cu2cpp)"
read -ra libs <<<"$(pkg-config --libs cu2cpp)"

version=$(cd "$headers" && find lowered.h lowered -type f | LC_ALL=C sort | xargs cat | cksum)
grep -qx "#define CU2CPP_LOWERED_VERSION ${version% *}" "$headers/format.h" ||
  fail "the helpers of lowered forms have changed: set the version in format.h to ${version% *}"

# prints EXPECTED SOURCE
prints() {
  clang++-19 -w -O1 -march=native "$2" "${cflags[@]}" "${libs[@]}" -o program
  ./program | diff "$1" - || fail "$2 does not print $1"
}

for source in "$stored"/format1/*.cc; do
  quiet cu2cpp --upgrade "$source" -o upgraded.cpp
  ! grep -E 'cu2cpp_(lowered|block)|lowered\.h' upgraded.cpp || fail "$source keeps a lowered form"
  prints "${source%.cc}.out" upgraded.cpp
done
# This one has no lowered form, and so needs no upgrade.
prints "$stored/format1/spin_lock_in_block.out" "$stored/format1/spin_lock_in_block.cc"
for source in "$stored"/{format2,readable}/*.cc; do
  prints "${source%.cc}.out" "$source"
  cu2cpp --upgrade "$source" | cmp "$source" - || fail "--upgrade changed $source"
done

# Lowered forms of format 1 draw one error, and nothing else.
old=$stored/format1/constructs.cc
for compiler in g++ clang++-19; do
  ! $compiler -fsyntax-only "$old" "${cflags[@]}" 2>report || fail "$compiler builds format 1"
  [[ $(grep -c 'error:' report) == 1 ]] || fail "$compiler says more: $(cat report)"
  expect 0 'error:.*--upgrade' cat report
done

# The file is upgraded in place, as Windows saves it, and after it has been laid out anew.
cu2cpp --upgrade "$old" -o plain.cpp
windows() { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$1"; }
windows "$old" >"é old.cpp"
quiet cu2cpp --upgrade "é old.cpp" -o "é old.cpp"
windows plain.cpp | cmp - "é old.cpp" || fail "CRLF and a byte-order mark give another result"
sed -e 1d -e 's/, cu2cpp_lowered>/,\n    cu2cpp_lowered >/' -e 's/^ *CU2CPP_LOWERED_END$/&  /' \
  -e '$a // CU2CPP_LOWERED_BEGIN' "$old" >edited.cpp
cu2cpp --upgrade edited.cpp | sed '$d' | tr -d ' \n' | cmp - <(sed 1d plain.cpp | tr -d ' \n') ||
  fail "another layout gives another result"

echo kept >out.cpp
sed '0,/CU2CPP_LOWERED_END/{//d}' "$old" >broken.cpp
expect 1 'broken.cpp: error: the lowered form at line [0-9]+ ' cu2cpp --upgrade broken.cpp -o out.cpp
expect 1 'cu2cpp did not write this file' cu2cpp --upgrade "$stored/README.md" -o out.cpp
expect 1 'missing.cpp: error: cannot read' cu2cpp --upgrade missing.cpp -o out.cpp
sed 's/CU2CPP_FORMAT 2/CU2CPP_FORMAT 3/' plain.cpp >future.cpp
expect 1 'is in format 3' cu2cpp --upgrade future.cpp -o out.cpp
expect 1 'a later release' g++ -E future.cpp "${cflags[@]}" -o future.ii
expect 2 'one file at a time' cu2cpp --upgrade plain.cpp future.cpp
[[ $(cat out.cpp) == kept ]] || fail "an error changed the output"
