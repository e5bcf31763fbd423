find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
chessrl_options(benchmarks)
target_link_libraries(benchmarks PRIVATE chessrl::chessrl benchmark::benchmark_main)
