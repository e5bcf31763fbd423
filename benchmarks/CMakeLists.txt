find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_benchmarks.cpp)
add_executable(benchmarks EXCLUDE_FROM_ALL ${sources})
chessrl_options(benchmarks)
chessrl_group(benchmarks 0)
target_link_libraries(benchmarks PRIVATE chessrl::chessrl chessrl::c benchmark::benchmark_main)

chessrl_executable(export_inputs export_inputs.cpp)
target_compile_options(export_inputs PRIVATE $<$<CONFIG:Release>:-O0>)
# The tests link the same object with the emulator.
add_library(gpu_rates_objects OBJECT gpu_rates.cpp)
chessrl_program_options(gpu_rates_objects)
chessrl_executable(gpu_rates $<TARGET_OBJECTS:gpu_rates_objects>)
chessrl_executable(connect_four_errors connect_four_errors.cpp)
target_compile_options(connect_four_errors PRIVATE $<$<CONFIG:Release>:-O3>)
set_target_properties(connect_four_errors PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(benchmarks export_inputs connect_four_errors)
