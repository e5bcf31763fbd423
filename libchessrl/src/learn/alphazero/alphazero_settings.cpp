#include <chessrl/learn/alphazero/detail/alphazero_settings.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/models/networks/detail/actor_critic.hpp>

namespace chessrl {

AlphaZeroSettings AlphaZeroSettings::preset(std::string_view name) {
    if (name != "classic") return {};
    // The paper's method, with a network and a search that are small enough for a CPU to finish games.
    return {.network = "resnet",
            .widths = {32},
            .blocks = 2,
            .relations = false,
            .search = {.exploration = 2.5, .first_play_reduction = 0, .rule = "puct", .noise = 0.25, .temperature = 1},
            .simulations = 100,
            .simulations_growth = 0,
            .opening_plies = 0,
            .ply_cap = 512,
            .parallel_games = 32,
            .games_per_chunk = 16,
            .moves_per_step = 8,
            .lambda = 1,
            .reuse = 8,
            .replay_share = 0.5,
            .batch = 64,
            .chunk = 32,
            .averaging = 0};
}

NetworkDesign AlphaZeroSettings::design() const {
    return {.network = network,
            .widths = widths,
            .blocks = blocks,
            .view = view_of_setting(view),
            .relations = relations,
            .tuple_phases = tuple_phases,
            .move_units = move_units};
}

MctsOptions AlphaZeroSettings::search_for_play() const {
    // Gumbel's rule is made for the few simulations of self-play. With the many of a real game, PUCT is stronger.
    if (search.rule == "gumbel") return {.first_play_reduction = 0};
    return {.exploration = search.exploration, .first_play_reduction = search.first_play_reduction};
}

/// Eight threads search while the card evaluates their leaves. Each game makes few moves in a step, so that
/// the games still follow the weights closely.
void AlphaZeroSettings::size_for_gpu(std::string_view /*preset*/) {
    parallel_games = 2048;
    games_per_chunk = 256;
    moves_per_step = 8;
    batch = 1024;
    chunk = 512;
}

SettingValues AlphaZeroSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"network", design.network},
                         {"blocks", fmt::to_string(design.blocks)},
                         {"relations", fmt::to_string(design.relations)}};
    if (design.widths.empty()) return values;
    values.emplace_back("widths", list_text(design.widths));
    values.emplace_back("view", setting_of(design.view));
    if (design.network != actor_critic_name) return values;
    values.emplace_back("move_units", fmt::to_string(design.move_units));
    values.emplace_back("tuple_phases", fmt::to_string(design.tuple_phases));
    return values;
}

void AlphaZeroSettings::adopt(const Model& init) {
    assign(describe(), of_network(init));
    if (is_trained(init)) warmup = 3000;
}

SettingList AlphaZeroSettings::describe() {
    SettingList settings{
        network_setting(network, "The network; it needs a policy"),
        {"widths", widths, 1, 4096, "The two layers of an actor-critic, or the channels of a resnet"},
        {"blocks", blocks, 0, 64, "Residual blocks of a resnet"},
        {"view", view, {"mover", "white"}, "Whose side the board is seen from"},
        {"relations", relations,
         "An actor-critic's value also weighs attacks, mobility and pawn structure; only chess has them"},
        tuple_phases_setting(tuple_phases),
        move_units_setting(move_units),
        {"seed", seed, "The source of all randomness"},
        {"chess960", chess960, "Start games from Chess960 positions"},
        Setting("simulations", simulations, 2, 100'000, "Simulations for a move at the start").live(),
        {"simulations_growth", simulations_growth, 0, 1, "The exponent by which the simulations grow"},
        {"full_share", full_share, 0.01, 1, "The share of moves that get all the simulations, and teach the policy"},
        {"cheap_simulations", cheap_simulations, 2, 100'000, "Simulations for the other moves"},
        {"opening_plies", opening_plies, 0, 1000, "A game starts with up to this many random plies"},
        {"temperature_plies", temperature_plies, 0, 10000, "Searched plies for which the temperature holds"},
        {"ply_cap", ply_cap, 1, 10000, "Searched plies after which a game ends at its last value"},
        {"parallel_games", parallel_games, 1, 1 << 20, "Games under way at once"},
        {"games_per_chunk", games_per_chunk, 1, 65536,
         "Games in one piece of parallel work, and in one batch of leaves"},
        {"moves_per_step", moves_per_step, 1, 10000, "Moves of each game with one set of weights, on average"},
        Setting("lambda", lambda, 0, 1, "0 learns the value from a position's own search, 1 from the game's result")
            .live(),
        {"reuse", reuse, 0.01, 1000, "Training samples drawn for each new position"},
        {"replay_share", replay_share, 0.01, 1, "The newest share of all positions that samples come from"},
        {"replay_limit", replay_limit, 1, 1'000'000'000, "The most positions kept for replay"},
        {"batch", batch, 1, 65536, "Samples in an update"},
        {"chunk", chunk, 1, 65536, "Samples in one piece of parallel work, and in one normalisation"},
        {"value_weight", value_weight, 0, 100, "The weight of the value's loss beside the policy's"},
        Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
        warmup_setting(warmup),
        {"lr_decay", lr_decay, 0, 1, "The exponent by which the learning rate falls"},
        {"weight_decay", weight_decay, 0, 1, "Decoupled weight decay"},
        {"averaging", averaging, 0, 1e6,
         "The model averages the weights over about the last 1/averaging of the updates; below 1, none"},
        {"schedule_scale", schedule_scale, 1, 1e12,
         "Schedules follow (1 + positions / schedule_scale) to their exponents"},
    };
    // Self-play fills its batches from many games, so the batch of a single search does not apply.
    for (const Setting& of_search : search.describe()) {
        if (of_search.name != "batch") settings.push_back(of_search);
    }
    return settings;
}

}  // namespace chessrl
