# Defines ferry::ferry from what this machine has. The source tree and the installed package both use this file, so a
# package holds nothing of the machine that made it.

cmake_policy(VERSION 3.22...3.25)

# Sets ferry_NOT_FOUND_MESSAGE instead if there is no Boost. The target is global, because every file of a program must
# be compiled with the same domains; and imported, so that a library which links it can be exported.
function(ferry_add_target include_dir)
    if(TARGET ferry::ferry)
        return()
    endif()
    _ferry_find_boost(boost_dir)
    if(NOT TARGET Boost::headers AND NOT boost_dir)
        set(ferry_NOT_FOUND_MESSAGE "ferry needs the headers of Boost 1.74 or later: install them, or set BOOST_ROOT."
            PARENT_SCOPE)
        return()
    endif()
    find_package(Threads QUIET REQUIRED)

    add_library(ferry::ferry INTERFACE IMPORTED GLOBAL)
    target_compile_features(ferry::ferry INTERFACE cxx_std_17)
    target_include_directories(ferry::ferry INTERFACE ${include_dir})
    target_link_libraries(ferry::ferry INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
    if(TARGET Boost::headers)
        target_link_libraries(ferry::ferry INTERFACE Boost::headers)
    else()
        _ferry_use_system_headers(${boost_dir})
    endif()

    option(FERRY_WITH_BLAS "Use cuBLAS, CLBlast and a CBLAS where they are found" ON)
    _ferry_use_blas(CBLAS cblas.h openblas cblas)
    _ferry_use_openmp()
    _ferry_use_cuda(${include_dir})
    _ferry_use_opencl()
    if(NOT ferry_FIND_QUIETLY)
        message(STATUS "ferry: OpenMP ${FERRY_WITH_OPENMP}, OpenCL ${FERRY_WITH_OPENCL}, CUDA ${FERRY_WITH_CUDA}")
    endif()
endfunction()

# Finds Boost::headers, or else the folder of a Boost that has no CMake package.
function(_ferry_find_boost result)
    set(${result} "" PARENT_SCOPE)
    if(NOT TARGET Boost::headers)
        find_package(Boost 1.74 CONFIG QUIET HINTS ${BOOST_ROOT} ENV BOOST_ROOT)
    endif()
    if(TARGET Boost::headers)
        return()
    endif()
    find_path(Boost_INCLUDE_DIR boost/version.hpp HINTS ${BOOST_ROOT} ENV BOOST_ROOT PATH_SUFFIXES include)
    if(EXISTS ${Boost_INCLUDE_DIR}/boost/version.hpp)
        file(STRINGS ${Boost_INCLUDE_DIR}/boost/version.hpp line REGEX "define BOOST_VERSION ")
        if(line MATCHES "[0-9]+" AND CMAKE_MATCH_0 GREATER_EQUAL 107400)
            set(${result} ${Boost_INCLUDE_DIR} PARENT_SCOPE)
        endif()
    endif()
endfunction()

function(_ferry_use_system_headers folder)
    target_include_directories(ferry::ferry SYSTEM INTERFACE ${folder})
endfunction()

# The option FERRY_WITH_<name>, on by default if the package is found. If it is on, the package is required.
macro(_ferry_optional name description package)
    if(NOT DEFINED FERRY_WITH_${name})
        find_package(${package} ${ARGN} QUIET)
    elseif(FERRY_WITH_${name})
        find_package(${package} ${ARGN} QUIET REQUIRED)
    endif()
    if(${package}_FOUND)
        option(FERRY_WITH_${name} "${description}" ON)
    else()
        option(FERRY_WITH_${name} "${description}" OFF)
    endif()
endmacro()

function(_ferry_use_openmp)
    _ferry_optional(OPENMP "Thread host work and transfers with OpenMP" OpenMP COMPONENTS CXX)
    if(FERRY_WITH_OPENMP)
        target_link_libraries(ferry::ferry INTERFACE OpenMP::OpenMP_CXX)
        # A program's .cu and .cpp files share inline functions, so they must agree about OpenMP.
        target_compile_options(ferry::ferry INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-fopenmp>)
    endif()
endfunction()

function(_ferry_use_opencl)
    _ferry_optional(OPENCL "The OpenCL domain" OpenCL)
    if(FERRY_WITH_OPENCL)
        target_compile_definitions(ferry::ferry INTERFACE FERRY_WITH_OPENCL)
        target_link_libraries(ferry::ferry INTERFACE OpenCL::OpenCL)
        _ferry_use_blas(CLBLAST clblast.h clblast)
    endif()
endfunction()

function(_ferry_use_cuda include_dir)
    _ferry_optional(CUDA "The CUDA domain" CUDAToolkit 12.8)
    if(NOT FERRY_WITH_CUDA)
        return()
    endif()
    find_path(FERRY_THRUST_INCLUDE_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
    _ferry_use_system_headers(${FERRY_THRUST_INCLUDE_DIR})
    target_compile_definitions(ferry::ferry INTERFACE FERRY_WITH_CUDA)
    # Before CMake 3.28, CUDA::nvrtc brings the driver library, which a program must be able to start without.
    target_link_libraries(ferry::ferry INTERFACE CUDA::cudart ${CUDA_nvrtc_LIBRARY})
    cmake_path(GET CUDA_nvrtc_LIBRARY PARENT_PATH toolkit_libraries)
    # If the toolkit has an OpenCL loader, that is the one that a program finds when it starts.
    find_library(OpenCL_LIBRARY libOpenCL.so.1 PATHS ${toolkit_libraries} NO_DEFAULT_PATH)
    _ferry_use_blas(CUBLAS cublas_v2.h cublas)

    # What nvcc compiles needs libstdc++.
    include(CheckCXXSymbolExists)
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_symbol_exists(__GLIBCXX__ cstddef FERRY_HAS_LIBSTDCXX)
    option(FERRY_WITH_CUB "Compile CUB's sorts if there is an nvcc" ${FERRY_HAS_LIBSTDCXX})
    if(FERRY_WITH_CUB AND CUDAToolkit_NVCC_EXECUTABLE)
        _ferry_use_cub(${include_dir})
    endif()
endfunction()

# Matrix products in <ferry/ublas.hpp> use each domain's BLAS where there is one, and ferry's own kernel otherwise.
function(_ferry_use_blas name header)
    if(NOT FERRY_WITH_BLAS)
        return()
    endif()
    find_path(FERRY_${name}_INCLUDE_DIR ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES openblas)
    find_library(FERRY_${name}_LIBRARY NAMES ${ARGN} HINTS ${toolkit_libraries})
    if(FERRY_${name}_INCLUDE_DIR AND FERRY_${name}_LIBRARY)
        if(NOT ferry_FIND_QUIETLY)
            message(STATUS "ferry: matrix products use ${FERRY_${name}_LIBRARY}")
        endif()
        _ferry_use_system_headers(${FERRY_${name}_INCLUDE_DIR})
        target_compile_definitions(ferry::ferry INTERFACE FERRY_WITH_${name})
        target_link_libraries(ferry::ferry INTERFACE ${FERRY_${name}_LIBRARY})
    endif()
endfunction()

# The project's CUDA architectures, or else this machine's cards. Empty means nvcc's default, which includes PTX.
function(ferry_cuda_architectures result)
    if(DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(cards ${CMAKE_CUDA_ARCHITECTURES})
    elseif(DEFINED ENV{CUDAARCHS})
        set(cards $ENV{CUDAARCHS})
    else()
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards
                        ERROR_QUIET)
        string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
        list(TRANSFORM cards REPLACE "[.\n]" "")
        list(REMOVE_DUPLICATES cards)
    endif()
    set(${result} "${cards}" PARENT_SCOPE)
endfunction()

# A command runs nvcc, because CMake's CUDA language would have to be enabled in the user's project too.
function(_ferry_use_cub include_dir)
    ferry_cuda_architectures(flags)
    list(FILTER flags EXCLUDE REGEX "^OFF$")
    list(TRANSFORM flags REPLACE "^(native|all|all-major)$" "-arch=\\1")
    list(TRANSFORM flags REPLACE "^([0-9]+[af]?)(-real|-virtual)?$" "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]")
    if(CMAKE_CUDA_HOST_COMPILER)
        list(APPEND flags -ccbin=${CMAKE_CUDA_HOST_COMPILER})
    elseif(DEFINED ENV{CUDAHOSTCXX})
        list(APPEND flags -ccbin=$ENV{CUDAHOSTCXX})
    endif()
    set(source ${include_dir}/ferry/cuda/sort.cu)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/ferry_cub.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_CUDA_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -O2 -Xcompiler=-fPIC ${flags}
                -DFERRY_WITH_CUDA -DFERRY_WITH_CUB -I${include_dir} -MD -MF ${object}.d -c ${source} -o ${object}
        DEPENDS ${source}
        DEPFILE ${object}.d
        COMMENT "Building CUB's sorts"
        VERBATIM)
    add_library(ferry_cub STATIC EXCLUDE_FROM_ALL ${object})
    set_target_properties(ferry_cub PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(ferry_cub PUBLIC CUDA::cudart)
    target_compile_definitions(ferry::ferry INTERFACE FERRY_WITH_CUB)
    target_link_libraries(ferry::ferry INTERFACE ferry_cub)
endfunction()
