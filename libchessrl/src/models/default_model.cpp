#include <chessrl/core/text.hpp>
#include <chessrl/models/model.hpp>

#include <sstream>

// The assembler copies the files in, which takes no time to compile.
#ifdef _WIN32
#define CHESSRL_READ_ONLY(lines) ".section .rdata, \"dr\"\n" lines ".text"
#else
#define CHESSRL_READ_ONLY(lines) ".pushsection .rodata\n" lines ".popsection"
#endif
#define CHESSRL_EMBED(name, file) asm(CHESSRL_READ_ONLY(name "_begin: .incbin \"" file "\"\n" name "_end:\n"))
CHESSRL_EMBED("chessrl_default_model", CHESSRL_DEFAULT_MODEL);
CHESSRL_EMBED("chessrl_draughts_model", CHESSRL_DRAUGHTS_MODEL);

#pragma GCC visibility push(hidden)
extern "C" const char chessrl_default_model_begin[], chessrl_default_model_end[];
extern "C" const char chessrl_draughts_model_begin[], chessrl_draughts_model_end[];
#pragma GCC visibility pop

namespace chessrl {

bool has_default_model(std::string_view game) { return game == "chess" || game == "draughts"; }

Model default_model(std::string_view game) {
    if (!has_default_model(game))
        fail("only chess and draughts have a bundled model; train one for {}, and name it", one_line(game));
    std::istringstream in(game == "chess" ? std::string(chessrl_default_model_begin, chessrl_default_model_end)
                                          : std::string(chessrl_draughts_model_begin, chessrl_draughts_model_end));
    return Model::read(in);
}

}  // namespace chessrl
