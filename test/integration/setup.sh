# tools/setup reports a build of many steps in a few lines, and keeps its warnings and its failure.
source "$(dirname "$0")/common.bash"

# A stand-in for the checkout, and for a conda environment, in which nothing is installed.
mkdir -p tools/conda environment/include/clang
cp "$CU2CPP_SOURCE_DIR/tools/setup" tools
touch tools/conda/settings.cmake
export CONDA_PREFIX=$PWD/environment
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(steps NONE)
foreach(step RANGE 40)
  add_custom_command(OUTPUT ${step}.done COMMAND touch ${step}.done)
  list(APPEND steps ${step}.done)
endforeach()
add_custom_command(OUTPUT last.done COMMAND sh ../last.sh DEPENDS ${steps})
add_custom_target(steps ALL DEPENDS last.done)
END

echo 'echo "warning: look here"; touch last.done' >last.sh
tools/setup build 2>log
(($(wc -l <log) <= 7)) || fail "too many lines: $(cat log)"
expect 0 '^Building cu2cpp: 100%$' cat log
expect 0 '^warning: look here$' cat log
quiet tools/setup build

rm build/last.done
echo 'echo "error: it broke"; exit 1' >last.sh
expect 1 '^error: it broke$' tools/setup build
