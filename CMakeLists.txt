cmake_minimum_required(VERSION 3.25)
project(chessrl VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "From the rules of a board game to a trained, measured and shippable player")

option(CHESSRL_BUILD_APPS "Build chessrl and chessrl-uci" ${PROJECT_IS_TOP_LEVEL})
option(CHESSRL_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Options.cmake)
add_subdirectory(libchessrl)

if(CHESSRL_BUILD_APPS OR CHESSRL_BUILD_TESTS)
  add_subdirectory(apps)
endif()
if(CHESSRL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(benchmarks)
endif()
