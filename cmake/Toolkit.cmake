# Lays out the folder that stands in for a CUDA toolkit, in the build tree and when installed.

set(CU2CPP_TOOLKIT lib/cu2cpp)
set(toolkit ${PROJECT_BINARY_DIR}/${CU2CPP_TOOLKIT})

# Writes a file of the toolkit, and installs it.
function(cu2cpp_toolkit_file path content)
  file(CONFIGURE OUTPUT ${toolkit}/${path} CONTENT "${content}")
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${toolkit}/${path} DESTINATION ${CU2CPP_TOOLKIT}/${folder})
endfunction()

function(cu2cpp_toolkit_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${toolkit}/${folder})
  file(CREATE_LINK ${target} ${toolkit}/${path} SYMBOLIC)
  install(FILES ${toolkit}/${path} DESTINATION ${CU2CPP_TOOLKIT}/${folder})
endfunction()

# Installs a shared library of ours, and gives it NVIDIA's file names (libcudart.so, ...).
#
# Each of those is a linker script that names our library, which has no soname. A program linked
# through one therefore records the library's full path: it runs with no run path and no
# LD_LIBRARY_PATH, as after linking NVIDIA's static runtime, and can never load NVIDIA's. The
# script also names what translated code may need, for makefiles that link with a C compiler.
function(cu2cpp_toolkit_library target)
  set_target_properties(${target} PROPERTIES NO_SONAME ON INSTALL_RPATH "$ORIGIN"
                                             BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION ${CU2CPP_TOOLKIT}/lib64)
  get_target_property(name ${target} OUTPUT_NAME)
  if(NOT name)
    set(name ${target})
  endif()
  foreach(alias IN LISTS ARGN)
    cu2cpp_toolkit_file(lib64/${alias} "INPUT(lib${name}.so AS_NEEDED(-lstdc++ -lm))\n")
  endforeach()
endfunction()

cu2cpp_toolkit_link(bin/nvcc ../../../bin/cu2cc)
cu2cpp_toolkit_link(lib lib64)
cu2cpp_toolkit_file(lib64/stubs/libcuda.so "INPUT(../libcu2cpp.so)\n")
cu2cpp_toolkit_file(lib64/stubs/libnvidia-ml.so "INPUT(../libcu2cpp.so)\n")
cu2cpp_toolkit_file(lib64/libcudadevrt.a "!<arch>\n")
cu2cpp_toolkit_file(lib64/libculibos.a "!<arch>\n")
cu2cpp_toolkit_file(nvvm/libdevice/README "CMake recognises a CUDA toolkit by this folder.\n")

# The packages of CCCL, where a toolkit has them. One file serves all four.
include(CMakePackageConfigHelpers)
foreach(package cccl cub libcudacxx thrust)
  set(folder lib64/cmake/${package})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/cccl-config.cmake
                 ${toolkit}/${folder}/${package}-config.cmake COPYONLY)
  write_basic_package_version_file(${toolkit}/${folder}/${package}-config-version.cmake
                                   VERSION 3.0.0 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(DIRECTORY ${toolkit}/${folder} DESTINATION ${CU2CPP_TOOLKIT}/lib64/cmake)
endforeach()

# For the device's side of a file that has two: drops its static constructors, but for those of
# cu2cpp/static_local.h, and makes the table of kernels that cu2cpp/sides.h reads.
cu2cpp_toolkit_file(lib64/device-side.ld "SECTIONS {
  .init_array.65534 0 : { KEEP(*(.init_array.65534)) }
  /DISCARD/ : { *(.init_array* .fini_array* .ctors* .dtors*) }
  .data.rel.ro.cu2cpp.kernels 0 : ALIGN(8) {
    cu2cpp.kernels.begin = .;
    KEEP(*(.*cu2cppTableRow*))
    cu2cpp.kernels.end = .;
  }
}
")

# Clang's <omp.h> is in a package that excludes that of every other LLVM, so it borrows GCC's, less
# a form of attribute that it does not know.
execute_process(COMMAND g++ -print-file-name=include/omp.h OUTPUT_VARIABLE gcc_omp_header
                OUTPUT_STRIP_TRAILING_WHITESPACE)
cu2cpp_toolkit_file(include-gcc/omp.h "#define __malloc__(deallocator)
#include \"${gcc_omp_header}\"
#undef __malloc__
")

# In a conda environment, g++ searches the environment's headers and Clang does not. These are the
# ones that ours include.
find_path(CU2CPP_THRUST_HEADERS thrust/version.h)
if(EXISTS ${CU2CPP_THRUST_HEADERS}/../conda-meta)
  foreach(folder thrust tbb oneapi)
    cu2cpp_toolkit_link(include-gcc/${folder} ${CU2CPP_THRUST_HEADERS}/${folder})
  endforeach()
endif()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${toolkit}/include SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/include DESTINATION ${CU2CPP_TOOLKIT})
