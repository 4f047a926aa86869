# One unit for each library and each topic that it can run.

set(everywhere searches transforms scans sorts elements members conditions)
set(ferry_topics ${everywhere} expressions scratch)
set(stl_topics ${everywhere} expressions)
if(FERRY_HAS_NVCC)
    set(thrust_topics ${ferry_topics})
endif()
if(FERRY_WITH_OPENCL)
    set(compute_topics ${everywhere})
endif()

foreach(library ferry stl thrust compute)
    foreach(topic IN LISTS ${library}_topics)
        set(unit ${CMAKE_CURRENT_BINARY_DIR}/${library}_${topic}.cpp)
        string(REGEX REPLACE "(/thrust_[a-z]+).cpp$" "\\1.cu" unit ${unit})
        file(CONFIGURE OUTPUT ${unit} CONTENT "#include \"sweep/with_${library}.hpp\"\n\n#include \"sweep/${topic}.hpp\"\n")
        target_sources(bench PRIVATE ${unit})
        set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endforeach()
endforeach()
target_include_directories(bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Without these, Boost.Compute's cache of programs cannot be used from several threads.
target_compile_definitions(bench PRIVATE BOOST_COMPUTE_THREAD_SAFE BOOST_COMPUTE_HAVE_THREAD_LOCAL)
