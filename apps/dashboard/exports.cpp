#include "exports.hpp"

#include <chessrl/games/catalog.hpp>
#include <chessrl/models/encodings/encoding.hpp>
#include <chessrl/models/nnue/export.hpp>

namespace chessrl::dashboard {

std::string exported(const Model& model, std::string_view format) {
    if (format != "header" && format != "bullet") fail("the format must be header or bullet, not {}", quote(format));
    if (model.architecture != NnueWeights::architecture)
        fail("only an nnue model can be exported, such as td and nnue train");
    const NnueWeights weights(for_game<GameEncodings>(model.game).pieces, model);
    return format == "bullet" ? to_bullet(weights) : to_header(weights);
}

}  // namespace chessrl::dashboard
