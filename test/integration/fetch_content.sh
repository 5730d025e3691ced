# The manual's project builds cu2cpp through FetchContent, and its program outlives the build folder.
source "$(dirname "$0")/common.bash"

git init -q -b main origin
tar -C "$CU2CPP_SOURCE_DIR" --exclude=vscode -c CMakeLists.txt LICENSE cmake lib runtime tools |
  tar -x -C origin
git -C origin add .
git -C origin -c user.name=test -c user.email=test@localhost commit -qm Snapshot

# Compiling cu2cpp again would take minutes, so this launcher copies the objects of the build under
# test. Everything is linked for real.
cat >reuse <<'END'
#!/bin/sh
for word; do [ "$last" = -o ] && output=$word; last=$word; done
case $output in
_deps/*.o) exec cp "$CU2CPP_BUILD_DIR/${output#_deps/cu2cpp-build/}" "$output" ;;
_deps/*) : >"$output" ;; # A precompiled header.
*) exec "$@" ;;
esac
END
chmod +x reuse

mkdir project
cd project || exit
copy_project
example cmake 2 >fetch.cmake
example cmake | sed 's/^find_package.*/include(fetch.cmake)/' >CMakeLists.txt
cat >>CMakeLists.txt <<'END'
add_executable(blas blas.cpp)
target_link_libraries(blas cu2cpp::cublas)
install(TARGETS blas)
END
cat >blas.cpp <<'END'
#include <cublas_v2.h>
int main() { cublasHandle_t handle; return cublasCreate(&handle); }
END
cmake -S . -B build -G Ninja -DCU2CPP_URL="file://$scratch/origin" -DCU2CPP_TAG=main \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$scratch/reuse"
cmake --build build --target app
expect 0 '^result 21$' from_elsewhere build/app

cmake --build build
cmake --install build --prefix installed
rm -rf build
mv installed moved
expect 0 '^result 21$' from_elsewhere moved/bin/app
quiet from_elsewhere moved/bin/blas
refuse_relative_run_path moved/bin/app
