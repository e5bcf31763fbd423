#include "describe.hpp"

#include <chessrl/engine.hpp>

namespace chessrl::uci {
namespace {

int static_score_of(const chess::Position& position, const Model& model) {
    if (model.architecture != NnueWeights::architecture)
        return logit_to_score(model_predictors<Chess>(model)()->logits({&position, 1})[0]);
    NnueEvaluator<Chess> evaluator(model);
    evaluator.reset(position);
    return evaluator.evaluate(position);
}

}  // namespace

std::string describe_position(const chess::Position& position, const Syzygy& tables) {
    std::string text = fmt::format("{}\nFen: {}\nKey: {:016X}\nCheckers:", Chess::diagram(position, white),
                                   chess::to_fen(position), position.key());
    for (const chess::Square square : chess::each(position.checkers())) text += " " + chess::square_name(square);
    if (const auto entry = tables.entry(position)) {
        constexpr std::array names{"loss", "blessed loss", "draw", "cursed win", "win"};
        text += fmt::format("\nTablebases: {}", names[entry->wdl + 2]);
        if (entry->dtz) text += fmt::format(", DTZ {}", *entry->dtz);
    }
    return text;
}

std::string describe_evaluation(const chess::Position& position, const Model& model) {
    const int score = static_score_of(position, model);
    return fmt::format("Static evaluation: {:+} for the side to move, {:+} for White{}", score,
                       position.side_to_move() == white ? score : -score,
                       position.checkers() != 0 ? "; it is in check, so the search would not use this" : "");
}

}  // namespace chessrl::uci
