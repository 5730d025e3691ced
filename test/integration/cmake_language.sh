# A project that enables CMake's CUDA language builds with one variable set.
source "$(dirname "$0")/common.bash"
use_installation
copy_project

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(app C CXX CUDA)
find_package(CUDAToolkit 13 REQUIRED)
set(CMAKE_CUDA_ARCHITECTURES 75 86 120)

add_library(kernels STATIC kernels.cu)
target_include_directories(kernels PUBLIC include ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(kernels PRIVATE OFFSET=1)
add_executable(app main.cpp)
target_link_libraries(app kernels)

add_executable(separable caller.cu callee.cu)
set_target_properties(separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 14)

add_executable(count count.c)
target_link_libraries(count CUDA::cudart)
install(TARGETS app separable count)
END
cat >caller.cu <<'END'
#include <stdio.h>
__device__ int architecture();
__global__ void report() { printf("arch %d\n", architecture()); }
int main() { report<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
cat >callee.cu <<'END'
static_assert(__cplusplus == 201402L);
__device__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#endif
}
END
cat >count.c <<'END'
#include <cuda_runtime.h>
#include <stdio.h>
int main(void) { int count = 0; cudaGetDeviceCount(&count); printf("%d device\n", count); }
END

# CMake's own probes are the slow part, so the second generator reuses what they found.
cmake -S . -B ninja -G Ninja -DCMAKE_CUDA_COMPILER=cu2cc
mkdir -p make/CMakeFiles
cp -r ninja/CMakeFiles/[0-9]* make/CMakeFiles
echo CMAKE_PLATFORM_INFO_INITIALIZED:INTERNAL=1 >make/CMakeCache.txt
cmake -S . -B make -G 'Unix Makefiles' -DCMAKE_CUDA_COMPILER=cu2cc

for build in ninja make; do
  cmake --build $build
  expect 0 '^result 21$' $build/app
  expect 0 '^arch 860$' $build/separable
  expect 0 '^1 device$' $build/count
done
edit_project_header
cmake --build ninja
expect 0 '^result 31$' ninja/app

cmake --install ninja --prefix installed
rm -r ninja
expect 0 '^result 31$' from_elsewhere installed/bin/app
expect 0 '^arch 860$' from_elsewhere installed/bin/separable
expect 0 '^1 device$' from_elsewhere installed/bin/count
