# Every source file here is one topic of the one program `bench`.

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
    message(STATUS "ferry: no benchmarks, because Google Benchmark was not found")
    return()
endif()

ferry_add_program(bench -O3 *.cpp *.cu)
target_compile_definitions(bench PRIVATE NDEBUG)
target_link_libraries(bench PRIVATE benchmark::benchmark $<$<BOOL:${FERRY_HAS_NVCC}>:CUDA::cublas>)
include(sweep/sources.cmake)
include(compile_time/commands.cmake)

find_path(VIENNACL_INCLUDE_DIR viennacl/vector.hpp)
if(VIENNACL_INCLUDE_DIR)
    target_include_directories(bench SYSTEM PRIVATE ${VIENNACL_INCLUDE_DIR})
    target_compile_definitions(bench PRIVATE FERRY_BENCH_VIENNACL)
endif()

if(MPI_FOUND AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/mpi/CMakeLists.txt)
    add_subdirectory(mpi)
endif()
