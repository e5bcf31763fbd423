#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/model.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct TdSettings {
    int hidden = 32;
    std::uint64_t seed = 1;
    bool chess960 = false;

    int games_per_step = 64;
    int games_per_chunk = 1;
    int opening_plies = 6;
    int ply_cap = 400;
    int adjudication_score = 500;
    double nodes = 70;
    double nodes_growth = 0.15;

    double lambda = 0.83;
    double reuse = 5;
    double replay_share = 0.2;
    int replay_limit = 8'000'000;
    int batch = 768;
    double batch_growth = 0.6;
    double lr = 0.008;
    double lr_decay = 0.3;
    double weight_decay = 0.05;
    double averaging = 20;
    double schedule_scale = 5e5;

    bool relations = true;
    double widening = 10000;
    double square_decay = 0.8;
    int draw_plies = 12;

    std::string network = "nnue";
    int shards = 0;
    double head_start = 0;
    int related_units = 16;
    double ending_share = 0.4;
    int ending_plies = 32;
    double discount = 0.997;
    bool patterns = true;
    int mixing_units = 16;
    double games_growth = 1;
    double square_decay_fall = 0.3;

    std::string form = "td";
    double teaching = 0.1;
    int score_scale = 400;
    std::string activation = "screlu";
    bool mirror = false;
    std::vector<int> king_buckets{0};
    int output_buckets = 1;
    std::vector<int> layers{0};
    std::string layer_activation = "crelu";
    int tuple_phases = -1;
    double lean_positions = 8e6;

    SettingNames named{};

    static constexpr std::array presets{"default", "plain"};
    static TdSettings preset(std::string_view name) {
        return name == "plain" ? TdSettings{.hidden = 256, .form = "plain"} : TdSettings{};
    }

    [[nodiscard]] bool has_pupil() const { return form == "plain"; }

    /// A GPU would spend its time starting small shards.
    void size_for_gpu(std::string_view /*preset*/) { shards = 1; }
    /// The games of a step, once the run has kept this many positions.
    [[nodiscard]] std::size_t games_after(double positions) const;
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the defaults that suit a model that the run starts from.
    void adopt(const Model& init);
    SettingList describe();
};

}  // namespace chessrl
