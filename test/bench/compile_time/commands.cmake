# Tells compile_time.cpp how to compile the files here: with this build's compilers, and all of ferry's domains.

set(folders "$<TARGET_PROPERTY:ferry::ferry,INTERFACE_INCLUDE_DIRECTORIES>")
set(macros "$<TARGET_PROPERTY:ferry::ferry,INTERFACE_COMPILE_DEFINITIONS>")
set(cxx "'${CMAKE_CXX_COMPILER}' -std=c++17 -I'$<JOIN:${folders},' -I'>'")
set(ferry "${cxx} $<$<BOOL:${macros}>:-D$<JOIN:${macros}, -D>> $<$<BOOL:${FERRY_WITH_OPENMP}>:-fopenmp>")
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/generated/compile_commands.hpp CONTENT "\
#define FERRY_COMPILE_FERRY \"${ferry} '${CMAKE_CURRENT_LIST_DIR}/with_ferry.cpp'\"
$<$<BOOL:${FERRY_WITH_OPENCL}>:#define FERRY_COMPILE_COMPUTE \"${cxx} '${CMAKE_CURRENT_LIST_DIR}/with_compute.cpp'\">
$<$<BOOL:${FERRY_HAS_NVCC}>:#define FERRY_COMPILE_THRUST \
\"'${CMAKE_CUDA_COMPILER}' -std=c++17 --extended-lambda '${CMAKE_CURRENT_LIST_DIR}/with_thrust.cu'\">
")
target_include_directories(bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
