ferry_add_program(bench_mpi -O3 *.cpp ../harness.cpp ../table.cpp)
target_compile_definitions(bench_mpi PRIVATE NDEBUG)
target_link_libraries(bench_mpi PRIVATE benchmark::benchmark MPI::MPI_CXX)
