# The manual's makefile builds against the toolkit folder, and rebuilds when a header changes.
source "$(dirname "$0")/common.bash"
copy_project
example make >Makefile
CUDA_HOME=$(realpath --relative-to=. "$CU2CPP_PREFIX/lib/cu2cpp")
export CUDA_HOME

quiet make -s
expect 0 '^result 21$' from_elsewhere app
quiet make -s --question
edit_project_header
quiet make -s
expect 0 '^result 31$' ./app
expect 0 'include/kernels.h:$' cat kernels.d

[[ ! -e $CU2CPP_PREFIX/bin/nvcc ]] || fail "our nvcc would hide NVIDIA's"
