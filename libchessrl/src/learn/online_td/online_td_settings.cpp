#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/online_td/detail/online_td_settings.hpp>
#include <chessrl/models/networks/detail/value_cnn.hpp>

namespace chessrl {

OnlineTdSettings OnlineTdSettings::preset(std::string_view name) {
    if (name != "causal") return {};
    return {.network = "value-cnn",
            .hidden = 64,
            .search = {.heuristic_weight = 0.5},
            .opening_plies = 2,
            .exploration = 0.1,
            .batch = 1,
            .lr = 1e-4,
            .averaging = 0,
            .post_game_epochs = 3,
            .adaptive_weight_smoothing = 0.8,
            .relations = false,
            .parallel_games = 1,
            .moves_per_step = 1,
            .reuse = 0,
            .lambda = 1,
            .loss = "squared",
            .weight_decay = 0,
            .weight_controller = "divergence"};
}

SettingValues OnlineTdSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"network", design.network}, {"relations", fmt::to_string(design.relations)}};
    if (!design.widths.empty()) values.emplace_back("hidden", fmt::to_string(design.widths.back()));
    if (design.widths.size() > 1)
        values.emplace_back("channels", list_text({design.widths.begin(), design.widths.end() - 1}));
    return values;
}

void OnlineTdSettings::adopt(const Model& init) {
    assign(describe(), of_network(init));
    if (!is_trained(init)) return;
    warmup = 2000;
    // A network that has played without the heuristic, or with less of it, does not go back to it.
    search.heuristic_weight = SelectiveOptions::of(init).heuristic_weight;
}

SettingList OnlineTdSettings::describe() {
    SettingList settings{
        network_setting(network, "The network: nnue is td's, and value-cnn has convolutions with average pooling"),
        {"channels", channels, 1, max_value_cnn_width, "The outputs of each convolution of a value-cnn"},
        {"hidden", hidden, 1, max_value_cnn_width, "Hidden units: after the pooling, or for each view of an nnue"},
        {"relations", relations, "An nnue also weighs attacks, mobility and pawn structure; draughts has none"},
        {"seed", seed, "The source of all randomness"},
        {"chess960", chess960, "Start games from Chess960 positions"},
        {"parallel_games", parallel_games, 1, 4096,
         "Games under way at once, each a piece of parallel work with its own copy of the weights"},
        {"moves_per_step", moves_per_step, 1, 65536,
         "Moves of each of them in a step, after which the copies are averaged"},
        {"opening_plies", opening_plies, 0, 100, "A game starts with this many random plies, or one more"},
        Setting("exploration", exploration, 0, 1, "The chance that a move is a random one of those expanded").live(),
        {"ply_cap", ply_cap, 1, 10000, "Searched plies after which a game is dropped without an outcome"},
        {"batch", batch, 1, 65536, "Interior nodes in an online update"},
        {"reuse", reuse, 0, 1000,
         "Earlier positions that join each new one in an update, if the network reads piece-squares"},
        {"replay_limit", replay_limit, 1, 1'000'000'000, "The most positions kept for that"},
        {"loss", loss, {"cross-entropy", "squared"}, "The loss of the chance to win"},
        Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
        warmup_setting(warmup),
        {"lr_decay", lr_decay, 0, 1, "The exponent by which the learning rate falls"},
        {"schedule_scale", schedule_scale, 1, 1e12, "The rate follows (1 + games / schedule_scale) to its exponent"},
        {"weight_decay", weight_decay, 0, 1, "Decoupled weight decay"},
        {"clip", clip, 1e-9, 1e9, "The largest norm of a gradient"},
        {"averaging", averaging, 0, 1e6,
         "The model averages the weights over about the last 1/averaging of the steps; below 1, none"},
        Setting("post_game_epochs", post_game_epochs, 0, 1000, "Passes over a finished game, to learn its outcome")
            .live(),
        {"lambda", lambda, 0, 1, "In those passes, 0 learns from a position's own search, 1 from the result"},
        {"weight_controller",
         weight_controller,
         {"prediction", "divergence"},
         "The heuristic's weight falls as the network predicts results better than it, or comes to agree with it"},
        Setting("adaptive_weight_smoothing", adaptive_weight_smoothing, 0, 1,
                "The share of the heuristic's weight that each game leaves as it is; 1 never anneals")
            .live(),
        Setting("adaptive_scaling", adaptive_scaling, "Balance online and post-game training by update_ratio").live(),
        {"update_ratio", update_ratio, 1e-3, 1e6, "The ratio of online to post-game positions that needs no scaling"},
    };
    const SettingList of_search = search.describe();
    settings.insert(settings.begin() + 6, of_search.begin(), of_search.end());
    return settings;
}

}  // namespace chessrl
