find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
chessrl_executable(unit_tests ${unit_sources})
chessrl_precompile(unit_tests ${CMAKE_CURRENT_SOURCE_DIR}/unit/support.hpp)
chessrl_group(unit_tests 5)
chessrl_executable(allocation_tests allocations/allocation_test.cpp)

foreach(target unit_tests allocation_tests)
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST)
endforeach()

# The programs, used as their users would. A file whose oracle is missing exits with 77, and shows as skipped.
file(GLOB app_tests CONFIGURE_DEPENDS apps/test_*.py)
foreach(file ${app_tests})
  cmake_path(GET file STEM name)
  add_test(NAME apps.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/python -B ${file})
  set_tests_properties(apps.${name} PROPERTIES
    ENVIRONMENT CHESSRL_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

if(CHESSRL_BUILD_DASHBOARD)
  add_test(NAME dashboard.page COMMAND node ${PROJECT_SOURCE_DIR}/apps/dashboard/web/test/page.test.mjs)
  set_tests_properties(dashboard.page PROPERTIES
    ENVIRONMENT CHESSRL_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
