#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/online_td/detail/online_game.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

/// For each learner, the settings that were added after its first release, with the values that give the runs that
/// were stored without them. A new setting gets an entry here.
constexpr std::string_view added_settings = R"({
    "td": {"network": "nnue", "related_units": 0, "ending_share": 0, "ending_plies": 32, "discount": 1,
        "shards": 1, "head_start": 0, "patterns": false, "mixing_units": 0, "games_growth": 0,
        "square_decay_fall": 0, "form": "td", "teaching": 0.1, "score_scale": 400, "activation": "screlu",
        "mirror": false, "king_buckets": [0], "output_buckets": 1, "layers": [0], "layer_activation": "crelu",
        "tuple_phases": 0, "lean_positions": 0},
    "a2c": {"network": "actor-critic", "warmup": 0, "move_units": 0},
    "alphazero": {"warmup": 100, "tuple_phases": 0, "move_units": 0},
    "supervised": {"relations": false, "max_rating": 0, "player": "", "move_units": 0},
    "online-td": {"relations": false, "parallel_games": 1, "moves_per_step": 1, "reuse": 0,
        "replay_limit": 1000000, "loss": "squared", "warmup": 0, "weight_decay": 0, "lambda": 1,
        "weight_controller": "divergence", "quiescence": 0},
    "nnue": {"format": "auto", "view": "auto", "prefiltered": true, "keep": "last",
        "activation": "screlu", "mirror": false, "layer_activation": "crelu", "teacher_nodes": 0,
        "tuple_phases": 0},
    "datagen": {"adjudicate_win": [0]}
})";

/// Returns the names that it added.
std::vector<std::string> add_missing_settings(const Json& learner, Json& settings) {
    std::vector<std::string> missing;
    if (!learner.is_string() || !settings.is_object()) return missing;
    const Json added = parse_json(added_settings).value(learner.get<std::string>(), Json::object());
    for (const auto& setting : added.items()) {
        if (settings.emplace(setting.key(), setting.value()).second) missing.push_back(setting.key());
    }
    return missing;
}

/// Release 0.1.0 of online-td played one game at a time, had no replay, and kept no scores, which its settings did not
/// need.
void upgrade_online_td_state(TensorFile& state) {
    const std::vector controllers = state.get<float>("state.controllers", {3});
    OnlineGame game{state.count("state.games"), controllers[1], controllers[2], state.count("state.divergence_count"),
                    state.count("state.online_positions")};
    for (const std::uint32_t move : state.get<std::uint32_t>("state.moves", {state.at("state.moves").shape.size()}))
        game.plies.push_back({move});
    Bytes games;
    ByteWriter out(games);
    game.write(out);
    state.add<std::byte>("state.games_under_way", {games.size()}, games);
    state.add<float>("state.control", {2}, std::array{controllers[0], 0.0F});
    state.metadata["state.replay.total"] = "0";
    state.tensors.erase("state.controllers");
    state.tensors.erase("state.moves");
}

/// A model that is missing or damaged says nothing, since its run can still be resumed.
std::string init_sha256_of_first_release(const std::filesystem::path& model) try {
    const Recipe recipe = Recipe::parse(TensorFile::load(model).text("recipe"));
    return recipe.revision == 1 ? recipe.init_sha256 : "";
} catch (const Error&) {
    return "";
}

}  // namespace

UpgradedRecipe upgrade_recipe(std::string_view json) {
    Json recipe = parse_json(json);
    if (!recipe.is_object() || !recipe.contains("learner") || !recipe.contains("settings"))
        return {std::string(json), {}};
    // Release 0.1.0 recorded no revision.
    recipe.emplace("revision", 1);
    SettingNames added = add_missing_settings(recipe["learner"], recipe["settings"]);
    return {recipe.dump(), std::move(added)};
}

SettingNames upgrade(TensorFile& file) {
    if (!file.metadata.contains("recipe")) return {};
    auto [json, missing] = upgrade_recipe(file.text("recipe"));
    file.metadata["recipe"] = json;
    if (const Json recipe = parse_json(json); !recipe.is_object() || recipe.value("learner", Json()) != "online-td")
        return missing;

    if (file.metadata.contains("selective")) {
        Json search = parse_json(file.text("selective"));
        if (search.is_object()) search.emplace("quiescence", 0);
        file.metadata["selective"] = search.dump();
    }
    if (file.tensors.contains("state.controllers")) upgrade_online_td_state(file);
    return missing;
}

std::string upgraded_config(std::string_view json, const std::filesystem::path& path) {
    Json config = parse_json(json);
    if (!config.is_object() || add_missing_settings(config.value("learner", Json()), config).empty() ||
        !lists_every_setting(parse_setting_values(config.dump())))
        return std::string(json);

    // The configs of release 0.1.0 do not mention an init model, but the model beside one does.
    const std::filesystem::path model = path.parent_path() / run_files::model;
    if (path.filename() == run_files::config && !config.contains("init_sha256")) {
        if (const std::string hash = init_sha256_of_first_release(model); !hash.empty()) config["init_sha256"] = hash;
    }
    return config.dump();
}

bool is_sample_of_first_release(const RawRecord& record) {
    const auto is_learner = [&](std::string_view side) {
        const std::string_view name = record.tag(side).value_or("");
        return name == "td" || name == "a2c" || name == "online-td" || name.starts_with("a2c after ");
    };
    return is_learner("White") || is_learner("Black");
}

bool lists_every_setting(const SettingValues& config) {
    const auto learner =
        std::ranges::find(learner_catalog(), last_value(config, "learner").value_or(""), &LearnerEntry::name);
    return learner != learner_catalog().end() && last_value(config, "game") &&
           std::ranges::all_of(learner->settings, [&](const SettingSummary& setting) {
               return last_value(config, setting.name).has_value();
           });
}

bool is_rating_log_on_yardsticks(std::span<const std::string> columns) {
    return columns.size() == 12 && columns[6] == "elo_high" && columns[7] == "random" && columns[8] == "greedy";
}

}  // namespace chessrl
