#pragma once

#include <chessrl/search/detail/selective.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct OnlineTdSettings {
    std::string network = "nnue";
    std::vector<int> channels{64, 64, 64, 128, 128};
    int hidden = 32;
    std::uint64_t seed = 1;
    bool chess960 = false;

    SelectiveOptions search{.depth = 2, .heuristic_weight = 0.5, .quiescence = SelectiveOptions::usual_quiescence};
    int opening_plies = 6;
    double exploration = 0.03;
    int ply_cap = 200;

    int batch = 16;
    double lr = 0.003;
    double lr_decay = 0.25;
    double schedule_scale = 100;
    double clip = 1;
    double averaging = 8;
    int post_game_epochs = 1;
    double adaptive_weight_smoothing = 0.98;
    bool adaptive_scaling = false;
    double update_ratio = 20;

    bool relations = true;
    int parallel_games = 8;
    int moves_per_step = 64;
    int reuse = 16;
    int replay_limit = 1'000'000;
    double lambda = 0.85;
    std::string loss = "cross-entropy";
    double weight_decay = 0.05;
    std::string weight_controller = "prediction";
    int warmup = 0;

    SettingNames named{};

    static constexpr std::array presets{"default", "causal"};
    static OnlineTdSettings preset(std::string_view name);
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the network of a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
