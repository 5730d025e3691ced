# What other builds find us by, and the packages that CPack makes.

include(CMakePackageConfigHelpers)
set(package lib/cmake/cu2cpp)
configure_file(cmake/cu2cpp.pc.in lib/pkgconfig/cu2cpp.pc @ONLY)
configure_file(cmake/cu2cpp-sanitize.pc.in lib/pkgconfig/cu2cpp-sanitize.pc @ONLY)
configure_file(cmake/cu2cppConfig.cmake.in ${package}/cu2cppConfig.cmake @ONLY)
configure_file(cmake/cu2cppTargetSources.cmake ${package}/ COPYONLY)
write_basic_package_version_file(${package}/cu2cppConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig ${PROJECT_BINARY_DIR}/lib/cmake
        DESTINATION lib)
install(FILES LICENSE DESTINATION share/doc/cu2cpp)
install(DIRECTORY docs/ samples DESTINATION share/doc/cu2cpp OPTIONAL)

if(NOT PROJECT_IS_TOP_LEVEL) # Through FetchContent: offer what find_package would.
  include(cmake/cu2cppTargetSources.cmake)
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
