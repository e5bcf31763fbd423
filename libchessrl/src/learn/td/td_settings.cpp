#include <chessrl/learn/td/td_settings.hpp>
#include <chessrl/models/nnue.hpp>
#include <chessrl/models/sparse_network.hpp>

namespace chessrl {

void TdSettings::adopt(const Model& init) {
    relations = init.file.tensors.contains("relations.early");
    if (init.architecture == Nnue::architecture) hidden = static_cast<int>(init.file.at("hidden.bias").shape.size());
    if (init.architecture == SparseNetwork::architecture) {
        // Small changes break a gate's logic, and each node of the search runs the whole network.
        lr = 1e-5;
        weight_decay = square_decay = widening = 0;
        games_per_step = 8;
    }
}

SettingList TdSettings::describe() {
    return {
        {"hidden", hidden, 1, NnueWeights::max_hidden, "Hidden units for each side's view, at the start"},
        {"widening", widening, 0, 1e9,
         "The units double when the positions reach this times their square; 0 for never"},
        {"relations", relations, "The network also weighs attacks, mobility and pawn structure; draughts has none"},
        {"seed", seed, "The source of all randomness"},
        {"chess960", chess960, "Start games from Chess960 positions"},
        {"games_per_step", games_per_step, 1, 65536, "Games played with one set of weights"},
        {"games_per_chunk", games_per_chunk, 1, 65536, "Games in one piece of parallel work"},
        {"opening_plies", opening_plies, 0, 100, "A game starts with this many random plies, and up to three more"},
        {"ply_cap", ply_cap, 1, 10000, "Searched plies after which a game ends at its last score"},
        {"adjudication_score", adjudication_score, 1, 32000,
         "Seven games in eight end after six plies beyond this score"},
        {"draw_plies", draw_plies, 0, 10000,
         "Those games also end after this many level, reversible plies; 0 for never"},
        {"nodes", nodes, 1, 1e6, "The soft node limit of a move at the start"},
        {"nodes_growth", nodes_growth, 0, 1, "The exponent by which the node limit grows"},
        Setting("lambda", lambda, 0, 1, "0 learns from a position's own search, 1 from the game's result").live(),
        {"reuse", reuse, 0.01, 1000, "Training samples drawn for each new position"},
        {"replay_share", replay_share, 0.01, 1, "The newest share of all positions that samples come from"},
        {"replay_limit", replay_limit, 1, 1'000'000'000, "The most positions kept for replay"},
        {"batch", batch, 1, 16384, "Samples in an update at the start"},
        {"batch_growth", batch_growth, 0, 1, "The exponent by which the batch grows, up to 16384"},
        Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
        {"lr_decay", lr_decay, 0, 1, "The exponent by which the learning rate falls"},
        {"weight_decay", weight_decay, 0, 1, "Decoupled weight decay"},
        {"square_decay", square_decay, 0, 10, "Further decay of what single squares add to a piece's hidden weights"},
        {"averaging", averaging, 1, 1e6,
         "The model averages the weights over about the last 1/averaging of the updates"},
        {"schedule_scale", schedule_scale, 1, 1e12,
         "Schedules follow (1 + positions / schedule_scale) to their exponents"},
    };
}

}  // namespace chessrl
