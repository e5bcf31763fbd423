// The CUDA backend, compiled for the emulator. The linker takes it in place of the library's.

#define CHESSRL_HAS_CUDA
#define CHESSRL_HAS_CUBLASLT
#define CHESSRL_HAS_CUDNN
#include "cuda/cards.cpp"
#include "cuda/cublaslt.cpp"
#include "cuda/cudnn.cpp"
#include "cuda/devices.cpp"
#include "cuda/kernels.cu"
#include "cuda/queue.cpp"
#include "emulator.hpp"

// The libraries are the stand-ins in this program.
namespace chessrl::cuda {

SharedObject::SharedObject(std::string file) : file_(std::move(file)) {
    if (!emulator::machine.has_libraries) failure_ = file_ + ": cannot open shared object file";
}

void* SharedObject::symbol(const char* name) const {
    return (file_ == "libcudnn.so.9" ? emulator::cudnn_functions() : emulator::cublaslt_functions()).at(name);
}

}  // namespace chessrl::cuda
