find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_library(unit_objects OBJECT ${unit_sources})
chessrl_program_options(unit_objects)
chessrl_precompile(unit_objects ${CMAKE_CURRENT_SOURCE_DIR}/unit/support.hpp)
chessrl_group(unit_objects 8)
# What they run for long is compiled in the library.
target_compile_options(unit_objects PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(unit_objects PRIVATE chessrl::c GTest::gmock)
chessrl_executable(unit_tests $<TARGET_OBJECTS:unit_objects>)
chessrl_executable(allocation_tests allocations/allocation_test.cpp)

foreach(target unit_tests allocation_tests)
  target_link_libraries(${target} PRIVATE chessrl::c GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT ${chessrl_test_environment})
endforeach()

# The GPU's tests again, with its kernels on the CPU. The sanitizers cannot follow the emulator's changes of stack.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize AND NOT BUILD_SHARED_LIBS)
  add_library(emulator OBJECT
    emulator/backend.cpp emulator/blocks.cpp emulator/cublaslt.cpp emulator/cudnn.cpp emulator/runtime.cpp)
  chessrl_program_options(emulator)
  chessrl_group(emulator 0)
  target_include_directories(emulator PRIVATE emulator ${PROJECT_SOURCE_DIR}/libchessrl/src)
  target_compile_options(emulator PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing)
  chessrl_executable(emulated_gpu_rates $<TARGET_OBJECTS:gpu_rates_objects> $<TARGET_OBJECTS:emulator>)

  chessrl_executable(emulated_tests $<TARGET_OBJECTS:unit_objects> $<TARGET_OBJECTS:emulator> emulator/emulator_test.cpp)
  target_include_directories(emulated_tests PRIVATE unit)
  target_compile_options(emulated_tests PRIVATE $<$<CONFIG:Release>:-O0>)
  target_link_libraries(emulated_tests PRIVATE chessrl::c GTest::gmock GTest::gtest_main)
  gtest_discover_tests(emulated_tests TEST_PREFIX Emulated TEST_FILTER Gpu* DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT ${chessrl_test_environment})
endif()

# A script whose oracle is missing exits with 77, and shows as skipped.
function(chessrl_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 ENVIRONMENT
    "CHESSRL_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/apps;${chessrl_test_environment}")
endfunction()

# The programs as their users would use them, and the ways to take the library into another project.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} apps/test_*.py embedding/test_*.py)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize OR NOT CHESSRL_INSTALL)
  list(FILTER scripts EXCLUDE REGEX ^embedding/)
endif()
foreach(file ${scripts})
  string(REGEX REPLACE "(.*)/(.*)\\.py" "\\1.\\2" name ${file})
  chessrl_script_test(${name} ${PROJECT_SOURCE_DIR}/scripts/python -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  if(file MATCHES ^embedding/)
    set_tests_properties(${name} PROPERTIES LABELS "embedding;slow" COST 100) # the longest start first
  elseif(file MATCHES "faults|init_models|mpi|reproducibility")
    set_tests_properties(${name} PROPERTIES LABELS slow COST 50)
  elseif(file MATCHES train)
    set_tests_properties(${name} PROPERTIES COST 50)
  endif()
endforeach()

if(CHESSRL_BUILD_PYTHON)
  chessrl_script_test(python.package ${PROJECT_SOURCE_DIR}/scripts/python -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python.package PROPERTIES COST 70
    ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${PROJECT_BINARY_DIR}/python)
endif()

if(CHESSRL_BUILD_DASHBOARD)
  chessrl_script_test(dashboard.page node ${PROJECT_SOURCE_DIR}/apps/dashboard/web/test/page.test.mjs)
  chessrl_script_test(dashboard.firefox node ${PROJECT_SOURCE_DIR}/apps/dashboard/web/test/firefox.test.mjs)
  set_tests_properties(dashboard.page dashboard.firefox PROPERTIES LABELS slow COST 60)
endif()
