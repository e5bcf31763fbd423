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
    static std::map<std::string, emulator::Functions> installed{{"libcudnn.so.9", emulator::cudnn_functions()},
                                                                {"libcublasLt.so.13", emulator::cublaslt_functions()}};
    handle_ = &installed.at(file_);
    if (!emulator::machine.has_libraries) failure_ = file_ + ": cannot open shared object file";
}

void* SharedObject::symbol(const char* name) const { return static_cast<emulator::Functions*>(handle_)->at(name); }

}  // namespace chessrl::cuda
