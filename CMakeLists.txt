cmake_minimum_required(VERSION 3.22...3.25)
project(ferry VERSION 0.2.1 DESCRIPTION "One STL container for host, OpenCL and CUDA memory" LANGUAGES CXX)

option(FERRY_BUILD_TESTS "The tests, the examples and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FERRY_INSTALL "Install the headers and the package files" ${PROJECT_IS_TOP_LEVEL})

include(include/ferry/package/ferry-target.cmake)
ferry_add_target(${PROJECT_SOURCE_DIR}/include)
if(ferry_NOT_FOUND_MESSAGE)
    message(FATAL_ERROR ${ferry_NOT_FOUND_MESSAGE})
endif()

if(FERRY_INSTALL)
    include(include/ferry/package/install.cmake)
endif()

if(FERRY_BUILD_TESTS)
    include(test/programs.cmake)
    enable_testing()
    add_subdirectory(test)
    add_subdirectory(example)
endif()
