# The manual's makefile builds against the toolkit folder, and rebuilds when a header changes.
source "$(dirname "$0")/common.bash"
copy_project
example make >Makefile
export CUDA_HOME=$CU2CPP_PREFIX/lib/cu2cpp

quiet make -s
expect 0 '^result 21$' ./app
quiet make -s --question
edit_project_header
quiet make -s
expect 0 '^result 31$' ./app
expect 0 'include/kernels.h:$' cat kernels.d

[[ ! -e $CU2CPP_PREFIX/bin/nvcc ]] || fail "our nvcc would hide NVIDIA's"
