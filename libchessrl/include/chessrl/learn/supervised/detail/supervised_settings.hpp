#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/model.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct SupervisedSettings {
    std::string network = "actor-critic";
    int blocks = 3;
    int channels = 256;
    std::string view = "mover";
    std::uint64_t seed = 1;

    int min_rating = 0;
    int max_games = 0;
    double validation = 0.01;
    int memory = 1024;

    int epochs = 0;
    int batch = 1024;
    int chunk = 128;
    double value_weight = 0.3;
    double lr = 0.005;
    int warmup = 100;
    double lr_decay = 0.5;
    double schedule_scale = 2e6;
    double weight_decay = 0.05;
    double averaging = 16;
    int validate_every = 400;
    int validation_positions = 16384;
    bool relations = true;
    int max_rating = 0;
    std::string player{};
    int move_units = 128;

    SettingNames named{};

    static constexpr std::array presets{"default", "resnet", "v1", "v2", "td"};
    static SupervisedSettings preset(std::string_view name);

    /// Takes the sizes that a new run of this preset gets on a GPU.
    void size_for_gpu(std::string_view preset);
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the network of a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
