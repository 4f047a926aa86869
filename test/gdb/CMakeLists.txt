# The pretty-printers, in a real GDB that has Python.

find_program(GDB gdb)
execute_process(COMMAND ${GDB} -nx -batch -ex "python pass" RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
if(failure)
    ferry_skip_test(gdb)
    return()
endif()

ferry_add_program(test_gdb -O0 subject.cpp)
target_compile_options(test_gdb PRIVATE -g -O0)
add_dependencies(tests test_gdb)
ferry_add_test(gdb ${GDB} -nx -batch -x ${PROJECT_SOURCE_DIR}/include/ferry/package/printers.py
               -x ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:test_gdb>)
set_tests_properties(gdb PROPERTIES PASS_REGULAR_EXPRESSION "\n0 wrong on [1-9]")
