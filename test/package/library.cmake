# A library that is built on ferry and exported, and that first asks for what the package cannot give.

find_package(ferry 1.0 QUIET)
if(ferry_FOUND)
    message(FATAL_ERROR "A later version was found")
endif()
find_package(ferry QUIET COMPONENTS vulkan)
if(ferry_FOUND)
    message(FATAL_ERROR "An unknown component was found")
endif()
find_package(ferry 0.2 REQUIRED COMPONENTS opencl openmp)

add_library(library INTERFACE)
target_link_libraries(library INTERFACE ferry::ferry)
install(TARGETS library EXPORT library)
install(EXPORT library DESTINATION share/cmake/library)
