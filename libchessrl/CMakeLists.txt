find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(xsimd REQUIRED)
find_package(xtensor REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)

# Everything under src/ belongs to the engine, except what needs threads, compression or OpenSSL.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
list(REMOVE_ITEM engine_sources src/cpu/kernels.cpp)
set(library_sources ${engine_sources})
set(outside_engine "^src/(match/|learn/|core/(threads|input|sha256))")
list(FILTER engine_sources EXCLUDE REGEX ${outside_engine})
list(FILTER library_sources INCLUDE REGEX ${outside_engine})

add_library(chessrl_engine ${engine_sources})
add_library(chessrl::engine ALIAS chessrl_engine)
target_include_directories(chessrl_engine PUBLIC include)
target_link_libraries(chessrl_engine PUBLIC fmt::fmt xtensor)

add_library(chessrl ${library_sources})
add_library(chessrl::chessrl ALIAS chessrl)
target_link_libraries(chessrl
  PUBLIC chessrl::engine Threads::Threads
  PRIVATE LibArchive::LibArchive OpenMP::OpenMP_CXX OpenSSL::Crypto)

foreach(target chessrl_engine chessrl)
  chessrl_options(${target})
  chessrl_precompile(${target})
  chessrl_group(${target} 14)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  target_include_directories(${target} PRIVATE src)
  target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
endforeach()

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  file(GLOB hot_sources CONFIGURE_DEPENDS src/search/m*_searchers.cpp src/games/perft.cpp src/learn/vector_env.cpp src/models/board_state.cpp)
  set_property(SOURCE ${hot_sources} src/models/quantised_nnue.cpp src/autodiff/ops/sparse_input.cpp
    PROPERTY COMPILE_OPTIONS -O3)

  # These only tie templates to the games, or run a whole network at each node.
  set_property(SOURCE src/search/plain_searchers.cpp src/learn/catalog.cpp src/match/player_spec.cpp
    PROPERTY COMPILE_OPTIONS -O1)
endif()

set(default_model ${PROJECT_SOURCE_DIR}/models/default.safetensors)
set_source_files_properties(src/models/default_model.cpp PROPERTIES
  COMPILE_DEFINITIONS CHESSRL_DEFAULT_MODEL="${default_model}"
  OBJECT_DEPENDS ${default_model})

# The kernels, once for each instruction set. They are optimised in every build type: a function that was left out of
# line could be shared with code for another instruction set.
function(chessrl_kernels isa)
  set(target chessrl_kernels_${isa})
  add_library(${target} OBJECT src/cpu/kernels.cpp)
  chessrl_options(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE include src)
  target_compile_definitions(${target} PRIVATE CHESSRL_ISA=${isa} CHESSRL_ISA_${isa})
  target_compile_options(${target} PRIVATE -O2 ${ARGN})
  target_link_libraries(${target} PRIVATE xsimd)
  target_sources(chessrl_engine PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

chessrl_kernels(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  chessrl_kernels(avx2 -mavx2 -mfma)
  # GCC 12 warns about its own AVX-512 intrinsics.
  chessrl_kernels(avx512 -mavx512f -mfma -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  chessrl_kernels(neon)
endif()
