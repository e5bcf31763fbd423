find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(xsimd REQUIRED)
find_package(xtensor REQUIRED)

# Everything under src/ belongs to the engine, except what needs threads, compression, OpenSSL, MPI or CUDA.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
set(cuda_sources src/cuda/cards.cpp src/cuda/cublaslt.cpp src/cuda/cudnn.cpp src/cuda/queue.cpp
  src/cuda/shared_object.cpp)
list(REMOVE_ITEM engine_sources src/cpu/kernels.cpp src/core/cluster_mpi.cpp ${cuda_sources})
list(REMOVE_ITEM engine_sources src/match/model_names.cpp src/core/output_files.cpp src/core/output_files_windows.cpp)
set(library_sources ${engine_sources})
set(outside_engine "^src/(cuda/devices|data/|match/|learn/|core/(threads|sha256|cluster))")
list(FILTER engine_sources EXCLUDE REGEX ${outside_engine})
list(FILTER library_sources INCLUDE REGEX ${outside_engine})
list(APPEND engine_sources src/match/model_names.cpp)
if(WIN32)
  list(APPEND engine_sources src/core/output_files_windows.cpp)
else()
  list(APPEND engine_sources src/core/output_files.cpp)
endif()

# Most of a source's compile time goes into templates that the others need too, so they are compiled in large groups.
function(chessrl_part target name)
  add_library(${target} ${ARGN})
  chessrl_library(${target} ${name})
  chessrl_group(${target} 32)
  target_include_directories(${target} PRIVATE src)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endfunction()

# In a release, moves the sources of a library that match a pattern into groups with another level of optimisation.
function(chessrl_optimise library level pattern)
  if(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    return()
  endif()
  get_target_property(kept ${library} SOURCES)
  set(moved ${kept})
  list(FILTER kept EXCLUDE REGEX "^src/(${pattern})")
  list(FILTER moved INCLUDE REGEX "^src/(${pattern})")
  set(target ${library}_O${level})
  add_library(${target} OBJECT ${moved})
  chessrl_group(${target} 24)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_property(value TARGET ${library} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} ${value})
  endforeach()
  target_compile_options(${target} PRIVATE -O${level})
  set_property(TARGET ${library} PROPERTY SOURCES ${kept} $<TARGET_OBJECTS:${target}>)
endfunction()

chessrl_part(chessrl_engine engine ${engine_sources})
target_link_libraries(chessrl_engine PUBLIC $<IF:$<PLATFORM_ID:Windows>,fmt::fmt-header-only,fmt::fmt> xtensor)
if(CHESSRL_TUNE)
  target_compile_definitions(chessrl_engine PUBLIC CHESSRL_TUNE)
endif()
if(CHESSRL_ONLY_CHESS)
  if(NOT CHESSRL_ENGINE_ONLY)
    message(FATAL_ERROR "CHESSRL_ONLY_CHESS needs CHESSRL_ENGINE_ONLY")
  endif()
  target_compile_definitions(chessrl_engine PUBLIC CHESSRL_ONLY_CHESS)
endif()
# A program then holds only the games and searches that it uses.
target_link_options(chessrl_engine INTERFACE LINKER:--gc-sections)
if(MINGW)
  # GCC 12 puts an inline constant of deduced type into different sections in different files, and then the equal
  # copies look like rival definitions.
  target_link_options(chessrl_engine INTERFACE LINKER:--allow-multiple-definition)
endif()

if(NOT CHESSRL_ENGINE_ONLY)
  find_package(LibArchive REQUIRED)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  find_package(Threads REQUIRED)
  find_package(ZLIB REQUIRED)
  find_package(zstd CONFIG REQUIRED)
  chessrl_part(chessrl chessrl ${library_sources})
  target_link_libraries(chessrl
    PUBLIC chessrl::engine Threads::Threads
    PRIVATE LibArchive::LibArchive OpenMP::OpenMP_CXX OpenSSL::Crypto ZLIB::ZLIB zstd::libzstd_shared)

  if(CHESSRL_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI COMPONENTS CXX)
  endif()
  # Only this file gets MPI's flags, so that adding MPI to a build compiles nothing else again.
  add_library(chessrl_mpi OBJECT src/core/cluster_mpi.cpp)
  chessrl_options(chessrl_mpi)
  set_target_properties(chessrl_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(chessrl_mpi PRIVATE chessrl::engine)
  target_sources(chessrl PRIVATE $<TARGET_OBJECTS:chessrl_mpi>)
  set(chessrl_has_mpi OFF PARENT_SCOPE)
  if(CHESSRL_MPI AND MPI_FOUND)
    set(chessrl_has_mpi ON PARENT_SCOPE)
    set(chessrl_mpi_libraries ${MPI_CXX_LIBRARIES} PARENT_SCOPE)
    target_compile_definitions(chessrl_mpi PRIVATE CHESSRL_HAS_MPI)
    target_link_libraries(chessrl_mpi PRIVATE MPI::MPI_CXX)
    target_link_libraries(chessrl PRIVATE $<LINK_ONLY:MPI::MPI_CXX>)
  endif()

  # CUDA's runtime is linked in, and looks for the driver only when it is first used.
  set_property(SOURCE src/cuda/devices.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  if(chessrl_has_cuda)
    add_library(chessrl_cuda OBJECT src/cuda/kernels.cu)
    set_target_properties(chessrl_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_STANDARD 17)
    target_include_directories(chessrl_cuda PRIVATE include src)
    target_compile_options(chessrl_cuda PRIVATE --extended-lambda -Xcompiler=-Wall,-Wextra,-O1)
    target_sources(chessrl PRIVATE ${cuda_sources} $<TARGET_OBJECTS:chessrl_cuda>)
    set_property(SOURCE src/cuda/devices.cpp PROPERTY COMPILE_DEFINITIONS CHESSRL_HAS_CUDA)
    set_source_files_properties(${cuda_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
      COMPILE_DEFINITIONS "${chessrl_cuda_libraries}" COMPILE_OPTIONS "${chessrl_cuda_includes}")
    # A static library passes the runtime on as a file of its own, so that its users need no toolkit.
    get_target_property(chessrl_cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
    set(chessrl_cuda_runtime ${chessrl_cuda_runtime} PARENT_SCOPE)
    include(GNUInstallDirs)
    target_link_libraries(chessrl PRIVATE $<BUILD_INTERFACE:${chessrl_cuda_runtime}>
      $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libchessrl_cudart.a> ${CMAKE_DL_LIBS} rt)
  endif()
endif()

# The loops over positions and weights gain from -O3. The searches take long to compile, so each stays a file of its own.
chessrl_optimise(chessrl_engine 3 "autodiff/ops/sparse_input|games/(perft|chess/move_description)|models/board_evaluator|\
models/encodings/((dense_)?encoding|piece_squares)|models/nnue/(accumulator|features|integer_)|search/child_scorer")
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  set_property(SOURCE src/learn/vector_env.cpp src/search/material_searchers.cpp src/search/model_searchers.cpp
    PROPERTY COMPILE_OPTIONS -O3)
  # Gathering its many counts into vectors before they are stored would cost more than it saves.
  set_property(SOURCE src/games/chess/relations.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-tree-slp-vectorize)
endif()

# Code that runs once for a command, a step or a game needs no more than -O1, which compiles a third sooner. The same
# holds for a search that runs a whole network at each node. What goes into other people's engines is made small too.
chessrl_optimise(chessrl_engine s "core/settings|models/(architectures|model\\.|nnue/export(_|\\.))|\
models/networks/graph_(description|layout)|search/float_searchers")
if(NOT CHESSRL_ENGINE_ONLY)
  chessrl_optimise(chessrl 1 "learn/(catalog|learner|.*_settings|datagen/|jobs/job(\\.|_[bd])|programmed/|studies/)|\
learn/(online_td/learning_player|runs/(curves|run_|train|upgrade|verify))|\
match/(analysis/|comparison|engine_r|game_|kept_|ladder|match_[sj]|player_|process|rating|ref|scale|\
sprt|time_control|uci_|hub_)")
endif()

set(default_model ${PROJECT_SOURCE_DIR}/models/default.safetensors)
if(CHESSRL_DEFAULT_MODEL)
  set(default_model ${CHESSRL_DEFAULT_MODEL})
endif()
set(models ${PROJECT_SOURCE_DIR}/models)

set_property(SOURCE src/models/default_model.cpp PROPERTY COMPILE_DEFINITIONS
  CHESSRL_DEFAULT_MODEL="${default_model}" CHESSRL_MODELS="${models}")
set_property(SOURCE src/models/default_model.cpp PROPERTY OBJECT_DEPENDS
  ${default_model} ${models}/draughts.safetensors ${models}/international.safetensors)

# An exported header counts the relations and finds the patterns with the library's own code.
set(relation_counter ${CMAKE_CURRENT_SOURCE_DIR}/src/games/chess/relation_counter.hpp)
set(pattern_finder ${CMAKE_CURRENT_SOURCE_DIR}/src/games/chess/pattern_finder.hpp)
set_source_files_properties(src/models/nnue/exported_relations.cpp PROPERTIES
  COMPILE_DEFINITIONS "CHESSRL_RELATION_COUNTER=\"${relation_counter}\";CHESSRL_PATTERN_FINDER=\"${pattern_finder}\""
  OBJECT_DEPENDS "${relation_counter};${pattern_finder}")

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
  if(CHESSRL_ENGINE_ONLY AND CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # They would take minutes to compile, and the short sanitized test of the engine is about its search.
    target_compile_options(${target} PRIVATE -fno-sanitize=all)
  endif()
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
