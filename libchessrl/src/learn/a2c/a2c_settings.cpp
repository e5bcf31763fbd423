#include <chessrl/learn/a2c/detail/a2c_settings.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/models/networks/detail/actor_critic.hpp>

namespace chessrl {

A2cSettings A2cSettings::preset(std::string_view name) {
    if (name == "default") return {};
    if (name != "cjc") fail("a2c has no preset {}", name);
    return {.hidden1 = 128,
            .hidden2 = 64,
            .view = "white",
            .games_per_step = 1,
            .games_per_chunk = 1,
            .ply_cap = 200,
            .opening_plies = 0,
            .greedy_share = 0,
            .random_share = 0,
            .temperature = 1.2,
            .final_temperature = 0.8,
            .anneal_steps = 120,
            .gamma = 0.99,
            .lambda = 0.95,
            .ply_penalty = 0.001,
            .material_reward = 0,
            .value_weight = 0.5,
            .entropy_weight = 0.01,
            .lr = 0.001,
            .lr_half_life = 0,
            .averaging = 0,
            .eval_every = 5000,
            .move_units = 0};
}

void A2cSettings::size_for_gpu(std::string_view preset) {
    if (preset == "cjc") return;  // one game a step is part of the recipe that it repeats
    games_per_step = 1024;
    games_per_chunk = 256;
}

SettingValues A2cSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"network", design.network}};
    if (design.widths.empty()) return values;
    values.emplace_back("hidden1", fmt::to_string(design.widths.front()));
    values.emplace_back("hidden2", fmt::to_string(design.widths.back()));
    values.emplace_back("view", setting_of(design.view));
    if (design.network == actor_critic_name) values.emplace_back("move_units", fmt::to_string(design.move_units));
    return values;
}

void A2cSettings::adopt(const Model& init) {
    assign(describe(), of_network(init));
    if (is_trained(init)) warmup = 1000;
}

SettingList A2cSettings::describe() {
    return {
        network_setting(network, "The network; it needs a policy"),
        {"hidden1", hidden1, 1, max_actor_critic_width, "Units in the first hidden layer"},
        {"hidden2", hidden2, 1, max_actor_critic_width, "Units in the second hidden layer"},
        move_units_setting(move_units),
        {"seed", seed, "The source of all randomness"},
        {"chess960", chess960, "Start games from Chess960 positions"},
        {"view", view, {"mover", "white"}, "Whose side the board is seen from"},
        {"games_per_step", games_per_step, 1, 4096, "Games in one update"},
        {"games_per_chunk", games_per_chunk, 1, 4096, "Games in one piece of parallel work, and in one whitening"},
        {"ply_cap", ply_cap, 1, 10000, "Plies after which a game is cut and bootstrapped"},
        {"opening_plies", opening_plies, 0, 1000, "A game starts with up to this many random plies"},
        {"greedy_share", greedy_share, 0, 1, "The share of games played against greedy, and not against itself"},
        {"random_share", random_share, 0, 1, "The share of games played against random"},
        {"temperature", temperature, 0.01, 100, "The sampling temperature at the start"},
        {"final_temperature", final_temperature, 0.01, 100, "The sampling temperature after anneal_steps"},
        {"anneal_steps", anneal_steps, 0, 1'000'000'000, "Steps over which the temperature moves"},
        {"resign_value", resign_value, 0, 1,
         "Resign below minus this value, once such values prove right; 1 never does"},
        {"gamma", gamma, 0, 1, "The discount for each ply"},
        {"lambda", lambda, 0, 1, "The lambda of generalised advantage estimation"},
        {"ply_penalty", ply_penalty, 0, 1, "What each further ply costs both sides"},
        {"material_reward", material_reward, 0, 1, "The reward for winning a pawn or a man; winning the game gives 1"},
        {"whitening_floor", whitening_floor, 1e-6, 10,
         "Advantages are divided by their deviation, or by this if it is more"},
        {"value_weight", value_weight, 0, 100, "The weight of the value loss"},
        Setting("entropy_weight", entropy_weight, 0, 100, "The weight of the entropy bonus").live(),
        Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
        warmup_setting(warmup),
        {"lr_half_life", lr_half_life, 0, 1e12, "The rate is lr / (1 + step / lr_half_life); 0 keeps it constant"},
        {"averaging", averaging, 0, 1e6, "The model averages about the last 1/averaging of the steps; below 1, none"},
        {"eval_every", eval_every, 0, 1'000'000'000, "Steps between evaluations; 0 for none"},
        {"eval_pairs", eval_pairs, 1, 100'000, "Game pairs against each opponent in an evaluation"},
    };
}

}  // namespace chessrl
