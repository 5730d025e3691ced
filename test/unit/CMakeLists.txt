# Each folder is one program, unit_<folder>. It links the component of lib/ that has its name, or
# else the runtime.

find_package(Catch2 REQUIRED)
add_compile_options(-O0)
include_directories(.)

add_library(cu2cpp_catch_main STATIC Main.cpp)
target_link_libraries(cu2cpp_catch_main PUBLIC Catch2::Catch2)
cu2cpp_precompile(cu2cpp_catch_headers HEADERS Catch.h LINK Catch2::Catch2)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/lib/${folder})
    # By name and not by path, which would be recorded, because the runtime has no soname.
    set(library -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -lcu2cpp)
  elseif(TARGET cu2cpp_${folder})
    set(library cu2cpp_${folder})
  else()
    continue() # It is part of the translator, which is not being built.
  endif()
  set(own ${sources})
  list(FILTER own INCLUDE REGEX "^${folder}/")
  add_executable(unit_${folder} ${own})
  set_target_properties(unit_${folder} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(unit_${folder} PRIVATE cu2cpp_catch_main ${library})
  if(NOT TARGET cu2cpp_${folder})
    add_dependencies(unit_${folder} cu2cpp_runtime)
    set_target_properties(unit_${folder} PROPERTIES BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    target_include_directories(unit_${folder} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src
                                                      ${PROJECT_SOURCE_DIR}/runtime/include)
  endif()
  target_precompile_headers(unit_${folder} REUSE_FROM cu2cpp_catch_headers)
  cu2cpp_test(unit/${folder} $<TARGET_FILE:unit_${folder}>)
endforeach()
