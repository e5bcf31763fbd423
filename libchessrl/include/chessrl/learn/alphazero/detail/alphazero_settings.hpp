#pragma once

#include <chessrl/models/detail/architectures.hpp>
#include <chessrl/search/mcts_rule.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct AlphaZeroSettings {
    std::string network = "actor-critic";
    std::vector<int> widths{256, 128};
    int blocks = 0;
    std::string view = "mover";
    bool relations = true;
    std::uint64_t seed = 1;
    bool chess960 = false;

    MctsOptions search{.exploration = 1.5, .rule = "gumbel", .noise = 1, .value_scale = 2, .rescale_values = false};
    int simulations = 32;
    double simulations_growth = 0.25;
    double full_share = 1;
    int cheap_simulations = 8;
    int opening_plies = 24;
    int temperature_plies = 30;
    int ply_cap = 300;

    int parallel_games = 256;
    int games_per_chunk = 64;
    int moves_per_step = 16;

    double lambda = 0.9;
    double reuse = 4;
    double replay_share = 0.25;
    int replay_limit = 1'000'000;
    int batch = 512;
    int chunk = 256;
    double value_weight = 1;
    double lr = 0.003;
    double lr_decay = 0.3;
    double weight_decay = 0.02;
    double averaging = 32;
    double schedule_scale = 5e5;
    int warmup = 100;
    int move_units = 0;
    int tuple_phases = -1;

    SettingNames named{};

    static constexpr std::array presets{"default", "classic"};
    static AlphaZeroSettings preset(std::string_view name);

    [[nodiscard]] NetworkDesign design() const;
    /// How the trained model searches when it plays.
    [[nodiscard]] MctsOptions search_for_play() const;
    /// Takes the sizes that a new run of this preset gets on a GPU.
    void size_for_gpu(std::string_view preset);
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the network of a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
