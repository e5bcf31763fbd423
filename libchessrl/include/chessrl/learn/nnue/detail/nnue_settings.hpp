#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

namespace chessrl {

/// `describe` gives each field's meaning and range.
struct NnueSettings {
    std::string network = "nnue";
    std::string form = "td";
    int hidden = 128;
    bool relations = true;
    std::vector<int> king_buckets{0};
    int output_buckets = 1;
    std::vector<int> layers{0};
    std::uint64_t seed = 1;

    std::string format = "auto";
    std::string view = "auto";
    bool skip_checks = true;
    bool skip_captures = true;
    int min_ply = 0;
    int max_score = 10000;
    bool prefiltered = false;
    int shuffle_buffer = 1 << 21;

    int score_scale = 200;
    double wdl = -1;
    double final_wdl = -1;
    std::string loss = "squared";

    int epochs = 0;
    int batch = 16384;
    int shards = 8;
    double lr = 0.003;
    std::string lr_schedule = "power";
    double final_lr = 0;
    int schedule_steps = 2000;
    int warmup = 0;
    double weight_decay = -1;
    double clip = 0;
    double averaging = 16;
    int validate_every = 200;
    int validation_positions = 65536;
    std::string keep = "best";

    std::string activation = "screlu";
    bool mirror = false;
    std::string layer_activation = "crelu";
    int teacher_nodes = 0;
    int tuple_phases = -1;

    SettingNames named{};

    static constexpr std::array presets{"default", "plain", "buckets", "layers"};
    static NnueSettings preset(std::string_view name);

    /// Takes the sizes that a new run of this preset gets on a GPU.
    void size_for_gpu(std::string_view preset);
    /// Takes the defaults of a run that learns from a teacher.
    void suit_teacher();
    /// The values that a model's network gives these settings. Those that it has no use for are left out.
    static SettingValues of_network(const Model& model);
    /// Takes the network of a model that the run starts from, and a rate and a decay that are gentle enough for it.
    void adopt(const Model& init);
    SettingList describe();
    /// The nnue that these settings ask for. Throws if they contradict each other.
    [[nodiscard]] NnueDesign design() const;
};

}  // namespace chessrl
