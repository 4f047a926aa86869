# Each line of tests.txt is a folder, and the folder is one program. "staged" after the name runs it a second time with
# every transfer forced through the staging pipeline.

# Any test can include a code block of the README or the manual: see docs/extract.
file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} docs/extract)
set(snippets ${PROJECT_BINARY_DIR}/snippets)
execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract ${snippets} COMMAND_ERROR_IS_FATAL ANY)
include_directories(${snippets})

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC ferry::ferry)
add_custom_target(tests)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tests.txt)
file(STRINGS tests.txt lines)
foreach(line IN LISTS lines)
    separate_arguments(words UNIX_COMMAND ${line})
    list(POP_FRONT words folder)
    ferry_add_program(test_${folder} -O0 ${folder}/*.cpp ${folder}/*.cu)
    target_link_libraries(test_${folder} PRIVATE test_support)
    add_dependencies(tests test_${folder})
    foreach(suite general host opencl cuda)
        ferry_add_test(${folder}.${suite} test_${folder} --run_test=${suite})
        if("staged" IN_LIST words AND suite MATCHES "opencl|cuda")
            ferry_add_test(${folder}.${suite}.staged test_${folder} --run_test=${suite})
            set_tests_properties(${folder}.${suite}.staged PROPERTIES ENVIRONMENT FERRY_FORCE_STAGING=1)
        endif()
    endforeach()
endforeach()

# The one test that needs a compiled Boost library. It must be of the headers' version.
find_package(Boost 1.74 CONFIG QUIET OPTIONAL_COMPONENTS serialization)
if(TARGET Boost::serialization)
    target_compile_definitions(test_adaptors PRIVATE FERRY_TEST_SERIALIZATION)
    target_link_libraries(test_adaptors PRIVATE Boost::serialization)
endif()

# A mistake that must not compile, and what the compiler must say about it.
foreach(case "FORGETS_UBLAS;include <ferry/ublas.hpp>" "BRANCHES;write ferry::where" "WHERE_ON_BOOL;equal_to")
    list(POP_FRONT case mistake)
    add_test(NAME refused.${mistake}
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -D${mistake}
                     "-I$<JOIN:$<TARGET_PROPERTY:ferry::ferry,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
                     ${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp COMMAND_EXPAND_LISTS)
    set_tests_properties(refused.${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "static.assert[^\n]*${case}")
endforeach()

# A folder that needs more than a line of tests.txt has its own CMakeLists.txt.
foreach(folder dlpack docs gdb mpi)
    if(folder STREQUAL mpi AND NOT MPI_FOUND)
        ferry_skip_test(mpi)
    elseif(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

add_subdirectory(bench EXCLUDE_FROM_ALL)
