# Sets chessrl_has_cuda, and enables the language, if CUDA 12 or later is wanted and works with the C++ compiler.
set(chessrl_has_cuda OFF)
if(NOT CHESSRL_CUDA OR CHESSRL_ENGINE_ONLY OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()
find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND)
  return()
endif()

if(NOT DEFINED CHESSRL_NVCC_WORKS)
  # nvcc refuses a C++ compiler that is newer than it knows.
  execute_process(
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -x cu -E /dev/null
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE reason)
  if(failed)
    message(WARNING "Building without CUDA, since nvcc does not work with ${CMAKE_CXX_COMPILER}: ${reason}")
  endif()
  string(COMPARE EQUAL "${failed}" 0 works)
  set(CHESSRL_NVCC_WORKS ${works} CACHE INTERNAL "")
endif()
if(NOT CHESSRL_NVCC_WORKS)
  return()
endif()

# Machine code for Ampere, Ada and Hopper. The driver compiles the last one's PTX for later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
endif()
set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # the library names it
enable_language(CUDA)
set(chessrl_has_cuda ON)

# cuDNN and cuBLASLt are loaded at run time, if they are there, so the build needs only their headers.
get_filename_component(toolkit_include ${CUDAToolkit_BIN_DIR}/../include ABSOLUTE)
find_path(CHESSRL_CUBLASLT_INCLUDE_DIR cublasLt.h HINTS ${toolkit_include} ${CUDAToolkit_INCLUDE_DIRS})
# Version 9 is the first with this header.
find_path(CHESSRL_CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${toolkit_include} ${CUDAToolkit_INCLUDE_DIRS})
set(chessrl_cuda_libraries)
set(chessrl_cuda_includes ${toolkit_include})
foreach(library CUBLASLT CUDNN)
  if(CHESSRL_${library}_INCLUDE_DIR)
    list(APPEND chessrl_cuda_libraries CHESSRL_HAS_${library})
    list(APPEND chessrl_cuda_includes ${CHESSRL_${library}_INCLUDE_DIR})
  endif()
endforeach()
# Naming a folder that the compiler searches anyway would break its own headers' order.
list(REMOVE_ITEM chessrl_cuda_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(REMOVE_DUPLICATES chessrl_cuda_includes)
list(TRANSFORM chessrl_cuda_includes PREPEND -isystem)
