#pragma once

#include <chessrl/search/selective.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct OnlineTdSettings {
    std::string network = "nnue";
    std::vector<int> channels{64, 64, 64, 128, 128};
    int hidden = 32;
    std::uint64_t seed = 1;
    bool chess960 = false;

    SelectiveOptions search{.heuristic_weight = 0.5};
    int opening_plies = 6;
    double exploration = 0.1;
    int ply_cap = 200;

    int batch = 8;
    double lr = 1e-4;
    double lr_decay = 0.25;
    double schedule_scale = 100;
    double clip = 1;
    double averaging = 8;
    int post_game_epochs = 1;
    double adaptive_weight_smoothing = 0.8;
    bool adaptive_scaling = false;
    double update_ratio = 20;

    static constexpr std::array presets{"default", "causal"};
    static OnlineTdSettings preset(std::string_view name);
    /// Takes the network of a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
