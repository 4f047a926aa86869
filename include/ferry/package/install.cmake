# What `cmake --install` and CPack deliver. None of it is compiled, and every path in it is relative.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(made ${PROJECT_BINARY_DIR}/package-files)

install(DIRECTORY include/ferry TYPE INCLUDE REGEX "/include/ferry/package$" EXCLUDE)
install(FILES ${here}/printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/ferry)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ferry)
install(DIRECTORY docs example DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ferry PATTERN CMakeLists.txt EXCLUDE
        PATTERN run EXCLUDE)

set(cmake_dir ${CMAKE_INSTALL_DATADIR}/cmake/ferry)
configure_package_config_file(${here}/ferry-config.cmake.in ${made}/ferry-config.cmake INSTALL_DESTINATION ${cmake_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${made}/ferry-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${made}/ferry-config.cmake ${made}/ferry-config-version.cmake ${here}/ferry-target.cmake
        DESTINATION ${cmake_dir})

# pkg-config cannot look for a dependency. So `ferry` has this build's OpenMP and OpenCL, whose flags are the same on
# every machine, and CUDA is a module of its own.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
set(pc_cflags -pthread)
set(pc_libs -pthread)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= 1.74)")
if(FERRY_WITH_OPENMP)
    string(APPEND pc_cflags " -fopenmp")
    string(APPEND pc_libs " -fopenmp")
endif()
if(FERRY_WITH_OPENCL)
    string(APPEND pc_cflags " -DFERRY_WITH_OPENCL")
    string(APPEND pc_libs " -lOpenCL")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ocl-icd-opencl-dev | opencl-dev")
endif()
foreach(module ferry ferry-cuda)
    configure_file(${here}/${module}.pc.in ${made}/${module}.pc @ONLY)
    install(FILES ${made}/${module}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_FILE_NAME ferry-${PROJECT_VERSION})
    set(CPACK_PACKAGE_CONTACT "The ferry developers")
    set(CPACK_PACKAGE_DESCRIPTION "A C++17 header library whose vectors migrate between devices and compute on them.")
    set(CPACK_DEBIAN_PACKAGE_NAME libferry-dev)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd, libopenmpi-dev, libdlpack-dev, libopenblas-dev")
    set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/(build[^/]*|bin)/")
    include(CPack)
endif()
