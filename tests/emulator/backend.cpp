// The CUDA backend, compiled for the emulator. The linker takes it in place of the library's.

#define CHESSRL_HAS_CUDA
#include "cuda/devices.cpp"
#include "cuda/kernels.cu"
#include "cuda/queue.cpp"
