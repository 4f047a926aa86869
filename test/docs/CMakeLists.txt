# The code blocks of the README and the manual, compiled and run. Those of the adaptors' pages are with their tests.

ferry_add_program(test_docs -O0 manual.cpp *.cu)
target_link_libraries(test_docs PRIVATE test_support $<$<BOOL:${FERRY_HAS_NVCC}>:CUDA::cublas>)
add_dependencies(tests test_docs)
foreach(suite host opencl cuda)
    ferry_add_test(docs.${suite} test_docs --run_test=${suite})
endforeach()

ferry_add_program(test_tutorial -O0 tutorial.cpp)
add_dependencies(tests test_tutorial)
ferry_add_test(docs.tutorial test_tutorial)
set_tests_properties(docs.tutorial PROPERTIES PASS_REGULAR_EXPRESSION "largest 11, sum 33, on ")

ferry_add_test(docs.pages ${CMAKE_CURRENT_SOURCE_DIR}/check ${snippets})
