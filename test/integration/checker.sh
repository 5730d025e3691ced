#!/usr/bin/env bash
# --sanitize: each kind of defect under both compilers, its options and its reports.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=test/integration/checker/scenarios.bash
source "$CU2CPP_SOURCE_DIR/test/integration/checker/scenarios.bash"
cp "$CU2CPP_SOURCE_DIR"/test/integration/checker/*.cu .

cu2cc --sanitize -w --expt-relaxed-constexpr -std=c++20 defects.cu -o by-cu2cc
# With no race to seek, most accesses are checked inline.
cu2cc --sanitize=memory -w --expt-relaxed-constexpr -std=c++20 defects.cu -o memory-only
cu2cpp --sanitize --rules=nvcc --expt-relaxed-constexpr -std=c++20 defects.cu -o defects.cpp 2>warnings
read -ra package <<<"$(pkg-config --cflags --libs cu2cpp-sanitize)"
g++ -std=c++20 defects.cpp "${package[@]}" -o by-gcc

check_scenarios defects.cu ./by-cu2cc
check_scenarios defects.cu ./memory-only 'race|divergence|mask'
check_scenarios defects.cu ./by-gcc

./by-cu2cc long-memset 2>report || ! grep 'this happened' report || fail 'one fill was seen twice'

printf '\xef\xbb\xbf# Known\r\n\r\n*-race defects.cu\r\nout-of-bounds defects.cu:1\r\n' >known
CU2CPP_SUPPRESS=known quiet ./by-cu2cc swap
CU2CPP_SUPPRESS=known expect 1 'element 4294967295 of a device.*\[out-of-bounds\]' ./by-cu2cc before
printf '# Known\rleak a.cu\r*-race defects.cu\r' >known
CU2CPP_SUPPRESS=known quiet ./by-cu2cc swap
echo 'races defects.cu' >known
CU2CPP_SUPPRESS=known expect 2 "known:1: error: there is no check named 'races'" ./by-cu2cc clean
for text in '*\0x *' '* *\0.cu' '\xff\xfel\0e\0a\0k\0 \0*\0'; do
  printf '# Known\n%b\n' "$text" >known
  CU2CPP_SUPPRESS=known expect 2 'known:2: error: .* control character' ./by-cu2cc swap
done
CU2CPP_SUPPRESS=absent expect 2 "cannot read 'absent'" ./by-cu2cc clean
CU2CPP_SARIF=absent/log expect 1 "cannot write 'absent/log'" ./by-cu2cc clean
expect 2 "'leaks' is not one of" cu2cpp --sanitize=race,leaks defects.cu

odd='<é "x">.cu'
mv transposes.cu "$odd"
cu2cc --sanitize=race,leak "$odd" -o transposes
CU2CPP_REPORT=page.html CU2CPP_SARIF=log.sarif expect 1 'happened 32 times' ./transposes
! grep -q '<script\|<é' page.html || fail 'the page holds source text as markup'
grep -q '<svg' page.html || fail 'the page does not draw the race'
while IFS=': ' read -r line column value; do
  grep -qE "\"number\">$line<.*\"cost $column( slow)?\">${value}[^0-9.]" <(sed 's/$/ /' page.html) ||
    fail "line $line should show $column $value: $(grep "\"number\">$line<" page.html)"
done < <(grep -noP '// \K[a-z]+ \d+$' "$odd")
cat >read.cmake <<'END'
file(READ log.sarif log)
string(JSON rule GET "${log}" runs 0 results 0 ruleId)
string(JSON place GET "${log}" runs 0 results 0 locations 0 physicalLocation)
string(JSON uri GET "${place}" artifactLocation uri)
string(JSON line GET "${place}" region startLine)
message("${rule} ${uri} ${line}")
END
expect 0 '^shared-race %3C%C3%A9%20%22x%22%3E.cu (29|30)$' cmake -P read.cmake

# With only the memory checks the race passes, and the read that it let through is named.
cu2cc --sanitize=memory "$odd" -o transposes
expect 1 'cu2cpp: 1 defect found' ./transposes
expect 1 '\[uninitialized\]' ./transposes
