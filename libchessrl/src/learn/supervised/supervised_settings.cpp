#include <chessrl/core/detail/text.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/supervised/detail/supervised_settings.hpp>
#include <chessrl/models/networks/detail/actor_critic.hpp>
#include <chessrl/models/networks/detail/conv_net.hpp>

namespace chessrl {

SupervisedSettings SupervisedSettings::preset(std::string_view name) {
    if (name == "default") return {};
    if (name == "resnet")
        return {.network = "resnet",
                .channels = 48,
                .batch = 128,
                .chunk = 16,
                .value_weight = 1,
                .lr = 0.003,
                .validation_positions = 4096,
                .relations = false,
                .move_units = 0};
    SupervisedSettings v2{.network = "resnet",
                          .blocks = 8,
                          .channels = 128,
                          .view = "white",
                          .max_games = 50'000,
                          .epochs = 20,
                          .batch = 128,
                          .chunk = 64,
                          .value_weight = 0.5,
                          .lr = 1e-4,
                          .warmup = 0,
                          .lr_decay = 0,
                          .weight_decay = 0,
                          .averaging = 0,
                          .validation_positions = 4096,
                          .relations = false,
                          .move_units = 0};
    if (name == "v2") return v2;
    if (name == "v1") {
        SupervisedSettings v1 = v2;
        v1.network = "cnn";
        v1.blocks = 0;
        v1.epochs = 100;
        v1.value_weight = 0;
        return v1;
    }
    if (name != "td") fail("supervised has no preset {}", name);
    return {.network = "nnue",
            .blocks = 0,
            .channels = 64,
            .batch = 4096,
            .chunk = 1024,
            .value_weight = 1,
            .lr = 0.003,
            .schedule_scale = 2e7,
            .validation_positions = 65536,
            .move_units = 0};
}

void SupervisedSettings::size_for_gpu(std::string_view preset) {
    if (preset == "v1" || preset == "v2") {
        chunk = batch;  // the batch is part of the recipe that these repeat
        return;
    }
    // Four threads each encode a chunk, and one chunk of boards has two blocks for each multiprocessor of a large card.
    chunk = preset == "td" ? 4096 : 512;
    batch = 4 * chunk;
}

SettingValues SupervisedSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"network", design.network},
                         {"blocks", fmt::to_string(design.blocks)},
                         {"relations", fmt::to_string(design.relations)}};
    if (design.widths.empty()) return values;
    values.emplace_back("channels", fmt::to_string(design.widths.back()));
    values.emplace_back("view", setting_of(design.view));
    if (design.network == actor_critic_name) values.emplace_back("move_units", fmt::to_string(design.move_units));
    return values;
}

void SupervisedSettings::adopt(const Model& init) {
    assign(describe(), of_network(init));
    if (is_trained(init)) warmup = 1000;
}

SettingList SupervisedSettings::describe() {
    return {
        network_setting(network, "The network; resnet takes the preset of that name, and nnue has no policy"),
        Setting("blocks", blocks, 0, max_residual_blocks,
                "Residual blocks of a resnet; naming them takes the preset resnet")
            .of_preset("resnet"),
        {"channels", channels, 1, max_conv_channels,
         "Units in each layer of an actor-critic or an nnue, or channels of a convolutional trunk"},
        move_units_setting(move_units),
        {"view", view, {"mover", "white"}, "Whose side the board is seen from; the mover's planes also show attacks"},
        {"relations", relations,
         "The value of an actor-critic or an nnue also weighs attacks, mobility and pawn structure; only chess has "
         "them"},
        {"seed", seed, "The source of all randomness"},
        {"min_rating", min_rating, 0, 9999, "Keep only games in which both players have this rating"},
        {"max_rating", max_rating, 0, 9999,
         "Keep only games in which neither player is above this rating; 0 for no limit"},
        Setting("player", player, {}, "Learn only the moves of the player with this name")
            .parsed_by([](std::string_view name) { return std::string(trim(name)); }, "a name, or nothing for all"),
        {"max_games", max_games, 0, 2'000'000'000, "Stop reading when this many games are kept; 0 for all"},
        {"validation", validation, 0, 0.5, "About this share of the games is set aside, picked by their moves"},
        {"memory", memory, 1, 1'000'000, "Megabytes of games to keep in memory; the rest stream from a temporary file"},
        Setting("epochs", epochs, 0, 1'000'000, "Passes over the positions, after which the run ends; 0 for no end")
            .budget(),
        {"batch", batch, 1, 65536, "Positions in an update"},
        {"chunk", chunk, 1, 65536, "Positions in one piece of parallel work, and in one normalisation"},
        {"value_weight", value_weight, 0, 100, "The weight of the value's loss beside the policy's"},
        Setting("lr", lr, 1e-9, 1, "Adam's learning rate").live(),
        warmup_setting(warmup),
        {"lr_decay", lr_decay, 0, 1, "The exponent by which the learning rate falls"},
        {"schedule_scale", schedule_scale, 1, 1e12,
         "The rate follows (1 + positions / schedule_scale) to its exponent"},
        {"weight_decay", weight_decay, 0, 1, "Decoupled weight decay"},
        {"averaging", averaging, 0, 1e6,
         "The model averages the weights over about the last 1/averaging of the updates; below 1, none"},
        {"validate_every", validate_every, 1, 1'000'000'000,
         "Steps between validations; the end of each epoch has one too"},
        {"validation_positions", validation_positions, 1, 100'000'000, "The most positions in a validation"},
    };
}

}  // namespace chessrl
