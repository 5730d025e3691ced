# The manual's project builds through find_package and cu2cpp_target_sources.
source "$(dirname "$0")/common.bash"
use_installation
mkdir 'é dir'
cd 'é dir' || exit
copy_project
example cmake >CMakeLists.txt
cat >>CMakeLists.txt <<'END'
target_compile_features(app PRIVATE cxx_std_20)
target_compile_definitions(app PRIVATE [[TEXT="it's a, bc"]])
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-DONLY_CXX>)
cu2cpp_target_sources(app more.cpp OPTIONS -rdc true -DA=1,B=2 "-DC=(2>1)")
END
echo '__global__ void more() { static_assert(__CUDACC_RDC__ && A + B == 3 && C); }' >more.cpp
cat >>kernels.cu <<'END'
static_assert(__cplusplus >= 202002L && NDEBUG && ONLY_CXX && sizeof TEXT == 11);
END

cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$CU2CPP_PREFIX" -DCMAKE_BUILD_TYPE=Release
cmake --build build
expect 0 '^result 21$' from_elsewhere build/app
expect 0 'no work to do' cmake --build build
quiet cu2cpp --check -p build kernels.cu
quiet cu2cpp -p build
quiet cu2cpp --setup-clangd
expect 0 '^2$' jq length .cache/cu2cpp/compile_commands.json
edit_project_header
cmake --build build
expect 0 '^result 31$' from_elsewhere build/app

cmake --install build --prefix installed
rm -r build
expect 0 '^result 31$' from_elsewhere installed/bin/app
refuse_relative_run_path installed/bin/app
