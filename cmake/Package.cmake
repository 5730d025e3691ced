# What other builds find us by, and the packages that CPack makes.

include(CMakePackageConfigHelpers)
set(package lib/cmake/cu2cpp)
configure_file(cmake/cu2cpp.pc.in lib/pkgconfig/cu2cpp.pc @ONLY)
configure_file(cmake/cu2cpp-sanitize.pc.in lib/pkgconfig/cu2cpp-sanitize.pc @ONLY)
configure_file(cmake/cu2cppConfig.cmake.in ${package}/cu2cppConfig.cmake @ONLY)
configure_file(cmake/cu2cppTargetSources.cmake ${package}/ COPYONLY)
configure_file(cmake/cu2cppLinkTargets.cmake ${package}/ COPYONLY)
write_basic_package_version_file(${package}/cu2cppConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig ${PROJECT_BINARY_DIR}/lib/cmake
        DESTINATION lib)
install(FILES LICENSE DESTINATION share/doc/cu2cpp)
install(DIRECTORY docs/ samples DESTINATION share/doc/cu2cpp OPTIONAL)

if(NOT PROJECT_IS_TOP_LEVEL) # Through FetchContent: offer what find_package would.
  include(cmake/cu2cppTargetSources.cmake)
  include(cmake/cu2cppLinkTargets.cmake)
  _cu2cpp_add_link_targets(${toolkit})
  target_link_directories(cu2cpp::runtime INTERFACE ${toolkit}/lib64)
  # The project installs our toolkit too, beside its own bin/ and lib/. The option that finds it there
  # is in a file, since each generator mangles a dollar sign in its own way.
  file(CONFIGURE OUTPUT run-path.rsp CONTENT "-Wl,-rpath,$ORIGIN/../${CU2CPP_TOOLKIT}/lib64\n" @ONLY)
  target_link_options(cu2cpp::runtime INTERFACE @${PROJECT_BINARY_DIR}/run-path.rsp)
  # cu2cc loads the plugins, and links the checker under --sanitize.
  foreach(part runtime checker instrument alignment flushing vectors)
    if(TARGET cu2cpp_${part})
      add_dependencies(cu2cpp::runtime cu2cpp_${part})
    endif()
  endforeach()
  foreach(name cublas cublasLt cufft curand cusolver cusparse)
    if(TARGET cu2cpp_${name})
      add_dependencies(cu2cpp::${name} cu2cpp_${name})
    endif()
  endforeach()
  return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cu2cpp project")
set(CPACK_PACKAGE_DESCRIPTION
    "Translates CUDA source to C++ and runs it on CPU cores, with no GPU or CUDA toolkit.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, clang-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libtbb-dev, libthrust-dev, pkg-config")
include(CPack)
