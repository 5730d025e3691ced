# CUDA's libraries. Each is built if what it stands on is installed.

add_library(cu2cpp_libs_common STATIC EXCLUDE_FROM_ALL common/Accesses.cpp common/Elements.cpp
                                                       common/Work.cpp)
set_target_properties(cu2cpp_libs_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cu2cpp_libs_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                                                     ${PROJECT_SOURCE_DIR}/runtime/include)
# Complex products need no recovery of infinities, which a GPU's do not have either.
target_compile_options(cu2cpp_libs_common PUBLIC -fvisibility=hidden -fcx-limited-range)
target_link_libraries(cu2cpp_libs_common PRIVATE TBB::tbb Boost::context)
# By name and not by path, which would be recorded, because the runtime has no soname.
target_link_libraries(cu2cpp_libs_common INTERFACE -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -lcu2cpp)

# Builds the folder `name` as lib<name>.so. If the variable `found` is false, that file is a linker
# script that fails the link and names the package.
function(cu2cpp_library name found package)
  set(files lib${name}.so lib${name}_static.a)
  if(NOT ${found})
    set(advice "cu2cpp was built without lib${name}. Install ${package} and build it again.")
    message(WARNING ${advice})
    foreach(file IN LISTS files)
      cu2cpp_toolkit_file(lib64/${file} "ASSERT(0, \"${advice}\")\n")
    endforeach()
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(cu2cpp_${name} SHARED ${sources})
  target_link_libraries(cu2cpp_${name} PRIVATE cu2cpp_libs_common ${ARGN})
  set_target_properties(cu2cpp_${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(cu2cpp_${name} PRIVATE LINKER:-Bsymbolic-functions)
  add_dependencies(cu2cpp_${name} cu2cpp_runtime)
  cu2cpp_toolkit_library(cu2cpp_${name} ${files})
endfunction()

# Defines a target for a library that is only headers, and the variable of the same name.
function(cu2cpp_find_headers name header)
  find_path(${name} ${header} PATH_SUFFIXES ${ARGN})
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${${name}})
endfunction()

find_library(CU2CPP_OPENBLAS openblas)
cu2cpp_find_headers(CU2CPP_CBLAS cblas.h openblas)
cu2cpp_find_headers(CU2CPP_KISSFFT kissfft.hh kissfft)
cu2cpp_find_headers(CU2CPP_EIGEN Eigen/SparseCore eigen3)

if(CU2CPP_OPENBLAS AND CU2CPP_CBLAS)
  set(has_openblas TRUE)
  add_library(cu2cpp_libs_blas STATIC EXCLUDE_FROM_ALL blas/Cblas.cpp)
  set_target_properties(cu2cpp_libs_blas PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(cu2cpp_libs_blas PUBLIC cu2cpp_libs_common CU2CPP_CBLAS ${CU2CPP_OPENBLAS})
endif()

cu2cpp_library(cublas has_openblas libopenblas-dev cu2cpp_libs_blas)
cu2cpp_library(cublasLt has_openblas libopenblas-dev cu2cpp_libs_blas)
cu2cpp_library(cusolver has_openblas libopenblas-dev cu2cpp_libs_blas)
cu2cpp_library(curand Boost_FOUND libboost-dev Boost::headers)
cu2cpp_library(cufft CU2CPP_KISSFFT libkissfft-dev CU2CPP_KISSFFT)
cu2cpp_library(cusparse CU2CPP_EIGEN libeigen3-dev CU2CPP_EIGEN)
