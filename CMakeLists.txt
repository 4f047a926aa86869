cmake_minimum_required(VERSION 3.25)
project(ferry VERSION 0.1.0 DESCRIPTION "One STL container for host, OpenCL and CUDA memory" LANGUAGES CXX)

find_package(Threads REQUIRED)
find_package(OpenMP QUIET COMPONENTS CXX)
find_package(CUDAToolkit 12.8 QUIET)
if(CUDAToolkit_FOUND) # If the toolkit has an OpenCL loader, that is the one that a program finds when it starts.
    find_library(OpenCL_LIBRARY libOpenCL.so.1 PATHS ${CUDAToolkit_LIBRARY_DIR} NO_DEFAULT_PATH)
endif()
find_package(OpenCL QUIET)
find_package(Boost 1.74 CONFIG QUIET)
if(NOT TARGET Boost::headers) # Boost's headers without its CMake package.
    find_path(Boost_INCLUDE_DIR boost/version.hpp HINTS ${BOOST_ROOT} ENV BOOST_ROOT PATH_SUFFIXES include REQUIRED)
    add_library(Boost::headers INTERFACE IMPORTED)
    target_include_directories(Boost::headers INTERFACE ${Boost_INCLUDE_DIR})
endif()

include(CMakeDependentOption)
option(FERRY_WITH_OPENMP "Thread host work and transfers with OpenMP" ${OpenMP_CXX_FOUND})
option(FERRY_WITH_OPENCL "The OpenCL domain" ${OpenCL_FOUND})
option(FERRY_WITH_CUDA "The CUDA domain" ${CUDAToolkit_FOUND})
cmake_dependent_option(FERRY_WITH_CUB "Compile CUB's sorts with nvcc" ON
                       "FERRY_WITH_CUDA;CUDAToolkit_NVCC_EXECUTABLE" OFF)
option(FERRY_BUILD_TESTS "The tests, the examples and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
message(STATUS "ferry: OpenMP ${FERRY_WITH_OPENMP}, OpenCL ${FERRY_WITH_OPENCL}, CUDA ${FERRY_WITH_CUDA}")

add_library(ferry INTERFACE)
add_library(ferry::ferry ALIAS ferry)
target_compile_features(ferry INTERFACE cxx_std_17)
target_include_directories(ferry INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ferry INTERFACE Boost::headers Threads::Threads)

if(FERRY_WITH_OPENMP)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    target_link_libraries(ferry INTERFACE OpenMP::OpenMP_CXX)
    # A program's .cu and .cpp files share inline functions, so they must agree about OpenMP.
    target_compile_options(ferry INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endif()

if(FERRY_WITH_OPENCL)
    find_package(OpenCL REQUIRED)
    target_compile_definitions(ferry INTERFACE FERRY_WITH_OPENCL)
    target_link_libraries(ferry INTERFACE OpenCL::OpenCL)
endif()

if(FERRY_WITH_CUDA)
    find_package(CUDAToolkit 12.8 REQUIRED)
    find_path(FERRY_THRUST_INCLUDE_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
    target_compile_definitions(ferry INTERFACE FERRY_WITH_CUDA)
    target_include_directories(ferry SYSTEM INTERFACE ${FERRY_THRUST_INCLUDE_DIR})
    # Before CMake 3.28, CUDA::nvrtc brings the driver library, which a program must be able to start without.
    target_link_libraries(ferry INTERFACE CUDA::cudart ${CUDA_nvrtc_LIBRARY})

    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES) # This machine's cards; with none, nvcc's default, which includes PTX.
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards
                        ERROR_QUIET)
        string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
        list(TRANSFORM cards REPLACE "[.\n]" "")
        list(REMOVE_DUPLICATES cards)
        if(cards)
            set(CMAKE_CUDA_ARCHITECTURES ${cards})
        endif()
    endif()
endif()

# Matrix products in <ferry/ublas.hpp> use each domain's BLAS where there is one, and ferry's own kernel otherwise.
option(FERRY_WITH_BLAS "Use cuBLAS, CLBlast and a CBLAS where they are found" ON)
function(ferry_use_blas name header)
    find_path(FERRY_${name}_INCLUDE_DIR ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES openblas)
    find_library(FERRY_${name}_LIBRARY NAMES ${ARGN} HINTS ${CUDAToolkit_LIBRARY_DIR})
    if(FERRY_WITH_BLAS AND FERRY_${name}_INCLUDE_DIR AND FERRY_${name}_LIBRARY)
        message(STATUS "ferry: matrix products use ${FERRY_${name}_LIBRARY}")
        target_compile_definitions(ferry INTERFACE FERRY_WITH_${name})
        target_include_directories(ferry SYSTEM INTERFACE ${FERRY_${name}_INCLUDE_DIR})
        target_link_libraries(ferry INTERFACE ${FERRY_${name}_LIBRARY})
    endif()
endfunction()
ferry_use_blas(CBLAS cblas.h openblas cblas)
if(FERRY_WITH_OPENCL)
    ferry_use_blas(CLBLAST clblast.h clblast)
endif()
if(FERRY_WITH_CUDA)
    ferry_use_blas(CUBLAS cublas_v2.h cublas)
endif()

# A command runs nvcc, because CMake's CUDA language would have to be enabled in the user's project too.
set(cub_source ${PROJECT_SOURCE_DIR}/include/ferry/cuda/sort.cu)
if(FERRY_WITH_CUB)
    set(targets ${CMAKE_CUDA_ARCHITECTURES})
    list(FILTER targets EXCLUDE REGEX "^OFF$")
    list(TRANSFORM targets REPLACE "^(native|all|all-major)$" "-arch=\\1")
    list(TRANSFORM targets REPLACE "^([0-9]+[af]?)(-real|-virtual)?$" "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]")
    add_custom_command(
        OUTPUT sort.o
        COMMAND ${CMAKE_CUDA_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -O2 -Xcompiler=-fPIC ${targets}
                -DFERRY_WITH_CUDA -DFERRY_WITH_CUB -I${PROJECT_SOURCE_DIR}/include -MD -MF sort.d -c ${cub_source}
                -o ${CMAKE_CURRENT_BINARY_DIR}/sort.o
        DEPENDS ${cub_source}
        DEPFILE sort.d
        COMMENT "Building CUB's sorts"
        VERBATIM)
    add_library(ferry_cub STATIC ${CMAKE_CURRENT_BINARY_DIR}/sort.o)
    set_target_properties(ferry_cub PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(ferry_cub PUBLIC CUDA::cudart)
    target_compile_definitions(ferry INTERFACE FERRY_WITH_CUB)
    target_link_libraries(ferry INTERFACE ferry_cub)
endif()

if(FERRY_BUILD_TESTS)
    include(test/programs.cmake)
    enable_testing()
    add_subdirectory(test)
    add_subdirectory(example)
endif()
