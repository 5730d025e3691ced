#!/usr/bin/env bash
# cu2cpp --readable: what it writes for the samples, which kernels it cuts, headers and styles.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
samples=$CU2CPP_SOURCE_DIR/samples
kernels=$CU2CPP_SOURCE_DIR/test/integration/readable/kernels.cu
read -ra package <<<"$(pkg-config --cflags --libs cu2cpp)"

for source in "$samples"/*.cu; do
  name=$(basename "$source" .cu)
  quiet cu2cpp --readable "$source" -o "$name.cpp"
  (($(wc -l <"$name.cpp") <= 2 * $(wc -l <"$source"))) || fail "$name has more than twice its lines"
  ! grep -E '#line|<<<|__(global|device|host|shared)__' "$name.cpp" || fail "$name still has CUDA"
  grep -qx '#include "check.h"' "$name.cpp" || fail "$name has lost its #include"
  words() { grep -o '//.*' "$1" | tr -s ' /' '\n' | sort -u; }
  [[ -z $(comm -23 <(words "$source") <(words "$name.cpp")) ]] || fail "$name has lost a comment"
done
quiet g++ -Wall -Wextra -pedantic matrix_multiply.cpp -I "$samples" "${package[@]}" -o program
expect 0 '; 0 elements are wrong' ./program

# The manual shows what the tool writes.
kernel() { sed -n '/^void /,/^}/p' "$1"; }
diff <(example cpp 1 output) <(kernel vector_add.cpp) || fail "the manual's first kernel differs"
diff <(example cpp 2 output) <(kernel matrix_multiply.cpp) || fail "the manual's second differs"

# Each kernel takes the form that its name says, and gives what the default form does on fibers.
cu2cpp --readable --explain -w --rules=nvcc --expt-relaxed-constexpr "$kernels" -o kernels.cpp 2>remarks
[[ $(grep -c "'cut_.*' runs as loops" remarks) == $(grep -c 'KERNEL(cut_' "$kernels") ]] ||
  fail "a kernel was not cut: $(grep "'cut_" remarks)"
[[ $(grep -c "'whole_.*' runs on fibers, because" remarks) == $(grep -c 'KERNEL(whole_' "$kernels") ]] ||
  fail "a kernel was cut: $(grep "'whole_" remarks)"
expect 0 "because '\[low, high\]' lives across a barrier" cat remarks
cu2cc -w -G --expt-relaxed-constexpr "$kernels" -o reference
./reference >expected
! grep -v cudaSuccess expected || fail "these kernels fail on fibers"
g++ -w -O1 kernels.cpp "${package[@]}" -o program
./program | diff expected - || fail "the results (>) differ from those on fibers (<)"

# A header stays an #include unless it, or one that it includes, has to change.
mkdir -p 'my project/parts'
cd 'my project'
printf '#pragma once\nconstexpr int kPlain = 1;\n' >plain.h
printf '#pragma once\nconstexpr int kNear = 2;\n' >parts/near.h
printf '#pragma once\n#include "near.h"\n__device__ inline int part() { return kNear; }\n' >parts/part.cuh
printf '#pragma once\n#include "parts/part.cuh"\nconstexpr int kOuter = 4;\n' >outer.h
cat >main.cu <<'END'
#include "plain.h"
#include "parts/part.cuh"
#include "outer.h"
#define BOTH __host__ __device__
BOTH __forceinline__ int one() {
    return   1;
}
template <class T> __global__ void __launch_bounds__(32) fill(T *__restrict__ out) {
    *out = kPlain + part() + kOuter + one();
}
int main() {
    int *out;   cudaMallocManaged(&out,4);
    fill<<<1,1>>>(out);
    cudaDeviceSynchronize();
    return *out;
}
END
quiet cu2cpp --readable main.cu -o main.cpp
[[ $(grep '#include "' main.cpp) == '#include "plain.h"' ]] || fail "other headers stay: $(cat main.cpp)"
! grep -E '__[a-z_]+__' main.cpp || fail "qualifiers are left"
quiet g++ -std=c++14 main.cpp "${package[@]}" -o program
expect 8 '' ./program
sed 's/$/\r/' main.cu | cu2cpp --readable - | cmp main.cpp - || fail "CRLF on stdin gives another result"

# New code follows the user's style, or else the source's indentation. Other lines stay as they are.
expect 0 '^    cu2cpp::launch\(fill<int>, 1, 1\)\(out\);$' cat main.cpp
expect 0 '^        \*out = kPlain' cat main.cpp
printf 'IndentWidth: 3\nBreakBeforeBraces: Allman\n' >.clang-format
quiet cu2cpp --readable main.cu -o main.cpp
expect 0 '^   for \(.*\)$' cat main.cpp
expect 0 '^    int \*out;   cudaMallocManaged\(&out,4\);$' cat main.cpp
echo 'IndentWidth: wide' >.clang-format
expect 1 'error: cannot use the style .*\.clang-format' cu2cpp --readable main.cu
expect 2 'excludes' cu2cpp --readable --sanitize main.cu
