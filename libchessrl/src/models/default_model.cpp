#include <chessrl/models/model.hpp>

#include <sstream>

// The assembler copies the file in, which takes no time to compile.
#ifdef _WIN32
#define CHESSRL_READ_ONLY(lines) ".section .rdata, \"dr\"\n" lines ".text"
#else
#define CHESSRL_READ_ONLY(lines) ".pushsection .rodata\n" lines ".popsection"
#endif
asm(CHESSRL_READ_ONLY("chessrl_default_model_begin: .incbin \"" CHESSRL_DEFAULT_MODEL
                      "\"\nchessrl_default_model_end:\n"));

#pragma GCC visibility push(hidden)
extern "C" const char chessrl_default_model_begin[], chessrl_default_model_end[];
#pragma GCC visibility pop

namespace chessrl {

Model default_model() {
    std::istringstream in(std::string(chessrl_default_model_begin, chessrl_default_model_end));
    return Model::read(in);
}

}  // namespace chessrl
