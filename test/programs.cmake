# How ferry's own programs are built: the tests, the examples and the benchmarks.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 17)
endif()

# Warnings in ferry's own headers are wanted here.
set_target_properties(ferry::ferry PROPERTIES SYSTEM OFF)

if(FERRY_WITH_CUDA AND CUDAToolkit_NVCC_EXECUTABLE)
    ferry_cuda_architectures(cards)
    if(cards)
        set(CMAKE_CUDA_ARCHITECTURES ${cards})
    endif()
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)
    set(FERRY_HAS_NVCC ON)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

# A program from the files that match the patterns, less the .cu files where there is no nvcc. The optimisation level
# holds unless a build type is chosen.
function(ferry_add_program target level)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    if(NOT FERRY_HAS_NVCC)
        list(FILTER sources EXCLUDE REGEX "\\.cu$")
    endif()
    add_executable(${target} ${sources})
    target_link_libraries(${target} PRIVATE ferry::ferry)
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:${level}> "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion>"
                                             "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra,-Wconversion>")
endfunction()

# A program exits with 77 where its hardware is absent.
function(ferry_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# A test whose dependency was not found.
function(ferry_skip_test name)
    ferry_add_test(${name} sh -c "exit 77")
endfunction()

# A target's program, started as several MPI ranks.
function(ferry_add_mpi_test name ranks target)
    ferry_add_test(${name} env MPIEXEC=${MPIEXEC_EXECUTABLE} ${PROJECT_SOURCE_DIR}/test/ranks ${ranks}
                   $<TARGET_FILE:${target}> ${ARGN})
endfunction()
