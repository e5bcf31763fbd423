#include "cuda/shared_object.hpp"

#include <dlfcn.h>

#include <chessrl/core/error.hpp>

namespace chessrl::cuda {

SharedObject::SharedObject(std::string file)
    : file_(std::move(file)), handle_(::dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) failure_ = ::dlerror();
}

void* SharedObject::symbol(const char* name) const {
    void* address = ::dlsym(handle_, name);
    if (address == nullptr) fail("{} has no {}; the device cuda:own does without it", file_, name);
    return address;
}

}  // namespace chessrl::cuda
