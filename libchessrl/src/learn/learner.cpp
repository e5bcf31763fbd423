#include <chessrl/backend/devices.hpp>
#include <chessrl/core/sha256.hpp>
#include <chessrl/learn/learner.hpp>

#include <cmath>
#include <sstream>

#include "core/json.hpp"

namespace chessrl {
namespace {

Json read_recipe(const Model& model) {
    Json recipe = parse_json(model.recipe);
    if (!recipe.is_object() || !recipe["learner"].is_string() || !recipe["settings"].is_object() ||
        !recipe["steps"].is_number_unsigned() || !recipe.value("init_sha256", Json("")).is_string() ||
        !recipe.value("data_sha256", Json("")).is_string()) {
        fail("the model has no recipe");
    }
    return recipe;
}

/// The changes that hold before `steps` steps are done.
Json changes_json(const std::vector<SettingChange>& changes, std::uint64_t steps = UINT64_MAX) {
    Json list = Json::array();
    for (const SettingChange& change : changes) {
        if (change.step < steps) list.push_back(change.text());
    }
    return list;
}

Json make_config(Json settings, const Json& learner, const std::string& game, const Json& changes = Json::array()) {
    if (!changes.empty()) settings["changes"] = changes;
    settings["learner"] = learner;
    settings["game"] = game;
    return settings;
}

/// The settings that a step's memory grows with.
std::string batch_sizes(const SettingList& settings) {
    std::vector<std::string> sizes;
    for (const Setting& setting : settings) {
        if (setting.name == "batch" || setting.name == "chunk" || setting.name == "games_per_chunk")
            sizes.push_back(fmt::format("{} {}", setting.name, setting.value()));
    }
    return sizes.empty() ? "" : " with " + join(sizes, " and ");
}

constexpr const char* changes_key = "state.changes";

}  // namespace

SettingChange SettingChange::parse(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=', colon);
    const auto step = parse_unsigned(trim(text.substr(0, colon)));
    if (!step || equals == std::string_view::npos) fail("a change is STEP:NAME=VALUE, not {}", quote(text));
    return {*step, std::string(trim(text.substr(colon + 1, equals - colon - 1))), std::string(text.substr(equals + 1))};
}

std::string SettingChange::text() const { return fmt::format("{}:{}={}", step, name, value); }

std::vector<SettingChange> parse_changes(std::string_view json) {
    const Json list = parse_json(json);
    if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string))
        fail("changes must be a list such as [\"100:lr=0.001\"]");
    std::vector<SettingChange> changes;
    for (const Json& text : list) changes.push_back(SettingChange::parse(text.get<std::string>()));
    return changes;
}

Learner::Learner(LearnerInfo info, const Model* init)
    : info_(std::move(info)), init_sha256_(init != nullptr ? sha256(*init) : "") {}

void Learner::change(SettingChange change) {
    SettingList live = current_settings();
    std::erase_if(live, [](const Setting& setting) { return !setting.is_live; });
    if (live.empty()) fail("{} has no setting that can change during a run", info_.name);
    const Setting& setting = in_context("only some settings can change during a run",
                                        [&]() -> const Setting& { return find_setting(live, change.name); });
    if (change.step < progress_.steps) fail("the change {} is for a step that is done", quote(change.text()));
    const std::string before = setting.value();
    setting.assign(change.value);
    change = {change.step, std::string(setting.name), setting.value()};
    setting.assign(before);

    const auto same_step = std::ranges::equal_range(changes_, change.step, {}, &SettingChange::step);
    const auto same = std::ranges::find(same_step, change.name, &SettingChange::name);
    if (same != same_step.end()) {
        *same = std::move(change);
    } else {
        changes_.insert(same, std::move(change));
    }
}

bool Learner::just_changed(std::string_view name) const {
    const auto due = std::ranges::equal_range(changes_, progress_.steps, {}, &SettingChange::step);
    return std::ranges::count(due, name, &SettingChange::name) > 0;
}

StepReport Learner::step_with_changes(StepContext& context) {
    SettingValues before;
    for (const SettingChange& due : std::ranges::equal_range(changes_, progress_.steps, {}, &SettingChange::step)) {
        const SettingList settings = current_settings();
        before.emplace_back(due.name, find_setting(settings, due.name).value());
        assign(settings, {{due.name, due.value}});
    }
    try {
        return step(context);
    } catch (...) {
        assign(current_settings(), before);
        throw;
    }
}

StepReport Learner::advance(StepContext& context) {
    StepReport report;
    try {
        report = step_with_changes(context);
    } catch (const OutOfDeviceMemory& error) {
        fail("{}{}; the last checkpoint is kept", error.what(), batch_sizes(current_settings()));
    }
    if (report.metrics.size() != info_.metrics.size()) {
        fail("the learner reported {} metrics, and declared {}", report.metrics.size(), info_.metrics.size());
    }
    for (std::size_t i = 0; i < report.metrics.size(); ++i) {
        if (!std::isfinite(report.metrics[i].value_or(0))) {
            fail("{} is not finite at step {}; the last good checkpoint is kept, and a lower learning rate may help",
                 info_.metrics[i].name, progress_.steps + 1);
        }
    }
    progress_ = {progress_.steps + 1, progress_.games + report.games, progress_.positions + report.positions};
    return report;
}

Model Learner::model() const {
    Model model = current_model();
    Json recipe{{"learner", info_.name}, {"settings", parse_json(info_.settings)}, {"steps", progress_.steps}};
    if (!init_sha256_.empty()) recipe["init_sha256"] = init_sha256_;
    if (!info_.data_sha256.empty()) recipe["data_sha256"] = info_.data_sha256;
    if (const Json made = changes_json(changes_, progress_.steps); !made.empty()) recipe["changes"] = made;
    model.recipe = recipe.dump();
    return model;
}

Model Learner::checkpoint() const {
    Model checkpoint = model();
    checkpoint.file.metadata["state.games"] = std::to_string(progress_.games);
    checkpoint.file.metadata["state.positions"] = std::to_string(progress_.positions);
    if (!changes_.empty()) checkpoint.file.metadata[changes_key] = changes_json(changes_).dump();
    save(checkpoint.file);
    return checkpoint;
}

/// The run's own changes come first, and those that this learner was given must agree with its past.
void Learner::restore_changes(const Model& checkpoint, std::uint64_t steps) {
    const auto& metadata = checkpoint.file.metadata;
    const auto stored = parse_changes(metadata.contains(changes_key) ? metadata.at(changes_key) : "[]");
    for (const SettingChange& given : changes_) {
        if (given.step < steps && std::ranges::count(stored, given) == 0)
            fail("the run has done {} steps, without the change {}", steps, quote(given.text()));
    }
    const std::vector<SettingChange> given = std::exchange(changes_, {});
    progress_ = {};
    assign(current_settings(), current_settings().empty() ? SettingValues() : parse_setting_values(info_.settings));
    for (const auto& list : {stored, given})
        std::ranges::for_each(list, [&](const SettingChange& one) { change(one); });
    for (const SettingChange& made : changes_) {
        if (made.step < steps) assign(current_settings(), {{made.name, made.value}});
    }
}

void Learner::restore(const Model& checkpoint) {
    const Json recipe = read_recipe(checkpoint);
    const Json stored = make_config(recipe["settings"], recipe["learner"], checkpoint.game);
    const Json wanted = parse_json(config());
    for (const char* key : {"learner", "game"}) {
        if (stored[key] != wanted[key]) fail("the run's {} is {}, not {}", key, stored[key].dump(), wanted[key].dump());
    }
    for (const auto& setting : stored.items()) {
        const Json given = wanted.value(setting.key(), Json());
        if (given != setting.value())
            fail("the run has {} = {}, not {}", one_line(setting.key()), setting.value().dump(), given.dump());
    }
    if (recipe.value("data_sha256", Json("")) != info_.data_sha256) fail("the run learned from other games than these");
    const std::string init = recipe.value("init_sha256", "");
    if (!init_sha256_.empty() && init != init_sha256_) fail("the run did not start from this init model");

    const Progress progress{recipe["steps"], checkpoint.file.count("state.games"),
                            checkpoint.file.count("state.positions")};
    restore_changes(checkpoint, progress.steps);
    load(checkpoint);
    progress_ = progress;
    init_sha256_ = init;
}

std::string Learner::config() const {
    return make_config(parse_json(info_.settings), info_.name, info_.game, changes_json(changes_)).dump(2) + "\n";
}

std::string sha256(const Model& model) {
    std::ostringstream bytes;
    model.write(bytes);
    return sha256(bytes.view());
}

Recipe recipe_of(const Model& model) {
    const Json recipe = read_recipe(model);
    return {recipe["steps"], recipe.value("init_sha256", ""), recipe.value("data_sha256", "")};
}

std::string config_of(const Model& model) {
    const Json recipe = read_recipe(model);
    return make_config(recipe["settings"], recipe["learner"], model.game, recipe.value("changes", Json::array()))
               .dump(2) +
           "\n";
}

}  // namespace chessrl
