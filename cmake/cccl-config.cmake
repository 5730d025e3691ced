# find_package(CCCL), and likewise Thrust, CUB and libcudacxx: targets for the toolkit's headers.

get_filename_component(_cu2cpp_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
foreach(_cu2cpp_target CCCL::CCCL CCCL::CUB CCCL::Thrust CCCL::libcudacxx CUB::CUB Thrust::Thrust
                       libcudacxx::libcudacxx)
  if(NOT TARGET ${_cu2cpp_target})
    add_library(${_cu2cpp_target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${_cu2cpp_target} INTERFACE "${_cu2cpp_include}")
  endif()
endforeach()
set(THRUST_INCLUDE_DIR "${_cu2cpp_include}")

# thrust_create_target(<name> [HOST <system>] [DEVICE <system>] [FROM_OPTIONS])
#
# With FROM_OPTIONS, the systems are those of THRUST_HOST_SYSTEM and THRUST_DEVICE_SYSTEM.
function(thrust_create_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg FROM_OPTIONS "HOST;DEVICE" "")
  add_library(${name} INTERFACE IMPORTED)
  target_link_libraries(${name} INTERFACE Thrust::Thrust)
  foreach(side HOST DEVICE)
    set(system "${arg_${side}}")
    if(arg_FROM_OPTIONS AND THRUST_${side}_SYSTEM)
      set(system "${THRUST_${side}_SYSTEM}")
    endif()
    if(system)
      target_compile_definitions(${name} INTERFACE
                                 THRUST_${side}_SYSTEM=THRUST_${side}_SYSTEM_${system})
    endif()
    if(system STREQUAL "OMP")
      find_package(OpenMP REQUIRED COMPONENTS CXX)
      target_link_libraries(${name} INTERFACE OpenMP::OpenMP_CXX)
    elseif(system STREQUAL "TBB")
      find_package(TBB REQUIRED)
      target_link_libraries(${name} INTERFACE TBB::tbb)
    endif()
  endforeach()
endfunction()
