#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct A2cSettings {
    int hidden1 = 128;
    int hidden2 = 64;
    std::uint64_t seed = 1;
    bool chess960 = false;
    std::string view = "mover";

    int games_per_step = 32;
    int games_per_chunk = 8;
    int ply_cap = 200;
    int opening_plies = 100;
    double greedy_share = 0.25;
    double random_share = 0.45;
    double temperature = 1.2;
    double final_temperature = 0.8;
    int anneal_steps = 20000;
    double resign_value = 0.95;

    double gamma = 0.93;
    double lambda = 0.6;
    double ply_penalty = 0.001;
    double material_reward = 0.025;
    double whitening_floor = 0.1;
    double value_weight = 0.5;
    double entropy_weight = 0.1;
    double lr = 0.002;
    double lr_half_life = 20000;
    double averaging = 32;

    int eval_every = 1000;
    int eval_pairs = 50;

    std::string network = "actor-critic";
    int warmup = 0;
    int move_units = 16;

    SettingNames named{};

    static constexpr std::array presets{"default", "cjc"};
    static A2cSettings preset(std::string_view name);

    /// Takes the sizes that a new run of this preset gets on a GPU.
    void size_for_gpu(std::string_view preset);
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the network of a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
