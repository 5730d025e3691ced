# Defines cu2cpp::runtime, cu2cpp::cublas and their kin, for find_package and FetchContent alike.

# Each links a library by its name, and the caller tells cu2cpp::runtime where to find them. A library
# has no soname, so linking it by its path would record that path, which CMake may have made relative.
function(_cu2cpp_add_link_targets toolkit)
  add_library(cu2cpp::runtime INTERFACE IMPORTED GLOBAL)
  set_target_properties(cu2cpp::runtime PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${toolkit}/include"
    INTERFACE_LINK_LIBRARIES -lcu2cpp)
  foreach(name cublas cublasLt cufft curand cusolver cusparse)
    add_library(cu2cpp::${name} INTERFACE IMPORTED GLOBAL)
    if(TARGET cu2cpp_${name} OR EXISTS "${toolkit}/lib64/libcu2cpp_${name}.so")
      set(file cu2cpp_${name})
    else()
      set(file ${name}) # A linker script that says which package was missing.
    endif()
    target_link_libraries(cu2cpp::${name} INTERFACE -l${file} cu2cpp::runtime)
  endforeach()
endfunction()
