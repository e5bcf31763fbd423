#include <chessrl/models/model.hpp>

#include <sstream>

// The assembler copies the file in, which takes no time to compile.
asm(".pushsection .rodata\n"
    "chessrl_default_model_begin: .incbin \"" CHESSRL_DEFAULT_MODEL
    "\"\n"
    "chessrl_default_model_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char chessrl_default_model_begin[], chessrl_default_model_end[];

namespace chessrl {

Model default_model() {
    std::istringstream in(std::string(chessrl_default_model_begin, chessrl_default_model_end));
    return Model::read(in);
}

}  // namespace chessrl
