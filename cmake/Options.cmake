# The host's packages name /usr/include, which MinGW.cmake replaces. CMake never passes on a folder in this list.
if(MINGW AND CMAKE_CROSSCOMPILING)
  list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
endif()

# The flags of the project's own targets. None of them reaches a consumer.
function(chessrl_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # The same bits everywhere: the compiler may neither fuse nor reorder float arithmetic.
  target_compile_options(${target} PRIVATE -Wall -Wextra -fno-fast-math -ffp-contract=off -fno-math-errno)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC does not align Windows's stack for 32-byte vectors, so their moves must not count on it.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns about correct code inside std::string.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# A library that can be installed, and linked into a shared object.
function(chessrl_library target name)
  add_library(chessrl::${name} ALIAS ${target})
  chessrl_options(${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})
  target_compile_options(${target} PRIVATE
    -fno-semantic-interposition -ffunction-sections -fdata-sections $<$<CONFIG:Release>:-O2>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endfunction()

# Parsing these takes most of a small file's compile time.
function(chessrl_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <memory> <optional> <span> <sstream> <vector>
    <fmt/format.h> ${ARGN})
endfunction()

# Most of the rest goes into templates that many files share, so sources are compiled in groups.
function(chessrl_group target size)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${size})
  endif()
endfunction()

# Programs are thin, and the hot loops that they call are compiled in the library, so they favour compile time.
function(chessrl_program_options target)
  chessrl_options(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${target} PRIVATE chessrl::chessrl)
endfunction()

function(chessrl_executable target)
  add_executable(${target} ${ARGN})
  chessrl_program_options(${target})
endfunction()

# The command line or the dashboard, as a library with a small public header of its own.
function(chessrl_front_end target name headers)
  add_library(chessrl::${name} ALIAS ${target})
  chessrl_program_options(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${headers}>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endfunction()
