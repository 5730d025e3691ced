#!/usr/bin/env bash
# The set-up for clangd with a real clangd, and --lsp with a real Neovim, as docs/editors.md has it.
# shellcheck source=test/integration/common.bash
source "$(dirname "$0")/common.bash"
export XDG_CACHE_HOME=$PWD/home XDG_CONFIG_HOME=$PWD/home XDG_DATA_HOME=$PWD/home
export XDG_STATE_HOME=$PWD/home

mkdir -p 'my projé/include' 'my projé/build'
cd 'my projé'
cat >include/lane.cuh <<'END'
__device__ inline float lane(float x) {
  asm("mov.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x + threadIdx.x;
}
END
cat >main.cu <<'END'
#include "lane.cuh"
__global__ void fill(float *p) {
  __shared__ float tile[SIZE];
  tile[0] = lane(1);
  __syncthreads();
  *p = tile[0];
}
int main() { fill<<<1, SIZE>>>(nullptr); }
END
echo '-I../include -DSIZE=32' >build/flags.rsp
cat >build/compile_commands.json <<END
[{"directory": "$PWD/build", "file": "../main.cu",
  "command": "nvcc --options-file flags.rsp -gencode arch=compute_90,code=sm_90 -x cu -c ../main.cu"}]
END

printf 'Hover:\n  ShowAKA: Yes' >.clangd
quiet cu2cpp --setup-clangd
cp .clangd first
quiet cu2cpp --setup-clangd -p build
cmp .clangd first || fail "a second set-up changed .clangd"
expect 0 'ShowAKA' cat .clangd
expect 0 ', 0 errors' clangd-19 --check=include/lane.cuh --check-locations=0

# shellcheck disable=SC2016 # The backquotes are Markdown's.
sed -n '/^```lua/,/^```$/p' "$CU2CPP_SOURCE_DIR/docs/editors.md" | grep -v '^```' >setup.lua
timeout 120 nvim --headless -u NONE -i NONE -n -c 'luafile setup.lua' \
  -c "luafile $CU2CPP_SOURCE_DIR/test/integration/editors.lua" -c cquit || fail "Neovim's checks failed"

frame() { printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"; }
for message in '{oops' '[]' '{"id":1,"method":"initialize"}' '{"id":2,"method":"shutdown"}'; do
  frame "$message"
done >in
expect 0 '-32600' cu2cpp --lsp <in
expect 0 '-32700' cu2cpp --lsp <in
expect 1 'Content-Length' cu2cpp --lsp <<<$'hello\r\n\r\n'
