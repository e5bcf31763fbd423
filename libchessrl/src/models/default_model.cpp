#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/detail/model.hpp>

#include <sstream>

#include "core/embed.hpp"

CHESSRL_EMBED(chessrl_default_model, CHESSRL_DEFAULT_MODEL)
CHESSRL_EMBED(chessrl_draughts_model, CHESSRL_DRAUGHTS_MODEL)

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
