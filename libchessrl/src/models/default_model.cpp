#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/detail/model.hpp>

#include <sstream>

#include "core/embed.hpp"

CHESSRL_EMBED(chessrl_default_model, CHESSRL_DEFAULT_MODEL)
CHESSRL_EMBED(chessrl_draughts_model, CHESSRL_MODELS "/draughts.safetensors")
CHESSRL_EMBED(chessrl_international_model, CHESSRL_MODELS "/international.safetensors")

namespace chessrl {
namespace {

Model embedded_model(const char* begin, const char* end) {
    std::istringstream in(std::string(begin, end));
    return Model::read(in);
}

}  // namespace

bool has_default_model(std::string_view game) {
    return game == "chess" || game == "draughts" || game == "international";
}

Model default_model() { return embedded_model(chessrl_default_model_begin, chessrl_default_model_end); }

Model default_model(std::string_view game) {
    if (game == "chess") return default_model();
    if (game == "draughts") return embedded_model(chessrl_draughts_model_begin, chessrl_draughts_model_end);
    if (game == "international")
        return embedded_model(chessrl_international_model_begin, chessrl_international_model_end);
    fail("only chess, draughts and international have a bundled model; train one for {}, and name it", one_line(game));
}

}  // namespace chessrl
