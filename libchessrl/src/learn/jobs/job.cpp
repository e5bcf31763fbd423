#include <chessrl/backend/detail/devices.hpp>
#include <chessrl/learn/job.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>

#include <cmath>

#include "core/json.hpp"

namespace chessrl {
namespace {

Json read_recipe(std::string_view json) {
    Json recipe = parse_json(upgrade_recipe(json).json);
    if (!recipe.is_object() || !recipe["learner"].is_string() || !recipe["settings"].is_object() ||
        !recipe["steps"].is_number_unsigned() || !recipe.value("init_sha256", Json("")).is_string() ||
        !recipe.value("data_sha256", Json("")).is_string() || !recipe["revision"].is_number_integer() ||
        !std::ranges::all_of(recipe.value("earlier_revisions", Json::array()), &Json::is_number_integer)) {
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

Recipe Recipe::parse(std::string_view json) {
    const Json recipe = read_recipe(json);
    const Json earlier = recipe.value("earlier_revisions", Json::array());
    return {recipe["learner"],
            recipe["steps"],
            recipe.value("init_sha256", ""),
            recipe.value("data_sha256", ""),
            recipe["revision"],
            {earlier.begin(), earlier.end()}};
}

void Job::remove_own_budget() {
    Json settings = parse_json(info_.settings);
    for (const Setting& setting : current_settings()) {
        if (!setting.is_budget) continue;
        setting.assign("0");
        settings.update(parse_json(to_json({setting})));
    }
    info_.settings = settings.dump();
}

void Job::change(SettingChange change) {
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

bool Job::just_changed(std::string_view name) const {
    const auto due = std::ranges::equal_range(changes_, progress_.steps, {}, &SettingChange::step);
    return std::ranges::count(due, name, &SettingChange::name) > 0;
}

StepReport Job::step_with_changes(StepContext& context) {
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

StepReport Job::advance(StepContext& context) {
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

std::string Job::recipe() const {
    Json recipe{{"learner", info_.name},
                {"revision", info_.revision},
                {"settings", parse_json(info_.settings)},
                {"steps", progress_.steps}};
    if (!earlier_revisions_.empty()) recipe["earlier_revisions"] = earlier_revisions_;
    if (!init_sha256_.empty()) recipe["init_sha256"] = init_sha256_;
    if (!info_.data_sha256.empty()) recipe["data_sha256"] = info_.data_sha256;
    if (const Json made = changes_json(changes_, progress_.steps); !made.empty()) recipe["changes"] = made;
    return recipe.dump();
}

std::string Job::config() const {
    return make_config(parse_json(info_.settings), info_.name, info_.game, changes_json(changes_)).dump(2) + "\n";
}

TensorFile Job::state() const {
    TensorFile state = write_state();
    state.metadata["game"] = info_.game;
    state.metadata["recipe"] = recipe();
    state.metadata["state.games"] = std::to_string(progress_.games);
    state.metadata["state.positions"] = std::to_string(progress_.positions);
    if (!changes_.empty()) state.metadata[changes_key] = changes_json(changes_).dump();
    return state;
}

/// The run's own changes come first, and those that this job was given must agree with its past.
void Job::restore_changes(const TensorFile& state, std::uint64_t steps) {
    const auto& metadata = state.metadata;
    const auto stored = parse_changes(metadata.contains(changes_key) ? metadata.at(changes_key) : "[]");
    for (const SettingChange& given : changes_) {
        if (given.step < steps && std::ranges::count(stored, given) == 0)
            fail("the run has done {} steps, without the change {}", steps, quote(given.text()));
    }
    const std::vector<SettingChange> given = std::exchange(changes_, {});
    progress_ = {};
    if (const SettingList settings = current_settings(); !settings.empty())
        assign(settings, parse_setting_values(info_.settings));
    for (const auto& list : {stored, given})
        std::ranges::for_each(list, [&](const SettingChange& one) { change(one); });
    for (const SettingChange& made : changes_) {
        if (made.step < steps) assign(current_settings(), {{made.name, made.value}});
    }
}

std::string Job::settings_for_resuming(std::string_view stored_json, const SettingNames& newer, const Notes& on_note) {
    const Json stored = parse_json(stored_json);
    Json own = parse_json(info_.settings);
    Json expected = stored;
    SettingList live;
    for (const Setting& setting : current_settings()) {
        const std::string name(setting.name);
        if (setting.is_live) live.push_back(setting);
        if (setting.is_budget) expected[name] = own[name];
    }
    for (const std::string& name : newer) {
        if (own[name] == stored[name] || std::ranges::count(named_, name) > 0) continue;
        own[name] = stored[name];
        if (on_note)
            on_note(
                fmt::format("The run was made without the setting {}, so it goes on with {}.", name, own[name].dump()));
    }
    for (const auto& [name, value] : expected.items()) {
        const Json given = own.value(name, Json());
        if (given == value) continue;
        const bool can_change = std::ranges::count(live, name, &Setting::name) > 0;
        fail("the run has {} = {}, not {}{}", one_line(name), value.dump(), given.dump(),
             can_change ? "; --change STEP:NAME=VALUE gives it a new value" : "");
    }
    for (const auto& setting : own.items()) {
        if (!expected.contains(setting.key()))
            fail("the run has no setting {}, and nothing says which value it was made with", setting.key());
    }
    return own.dump();
}

void Job::resume_from(TensorFile state, const Notes& on_note) {
    const SettingNames newer = upgrade(state);
    const Recipe stored = Recipe::parse(state.text("recipe"));
    if (stored.learner != info_.name)
        fail(R"(the run's learner is "{}", not "{}")", one_line(stored.learner), info_.name);
    if (state.text("game") != info_.game)
        fail(R"(the run's game is "{}", not "{}")", one_line(state.text("game")), info_.game);
    if (stored.revision > info_.revision)
        fail("the run is from revision {} of {}, and needs a newer libchessrl: this one has revision {}",
             stored.revision, info_.name, info_.revision);
    std::string settings = settings_for_resuming(read_recipe(state.text("recipe"))["settings"].dump(), newer, on_note);
    if (stored.data_sha256 != info_.data_sha256)
        fail("the run began with other games or positions than these, or with another teacher");
    if (!init_sha256_.empty() && stored.init_sha256 != init_sha256_) fail("the run did not start from this init model");

    const Progress progress{stored.steps, state.count("state.games"), state.count("state.positions")};
    info_.settings = std::move(settings);
    restore_changes(state, progress.steps);
    read_state(state);
    progress_ = progress;
    init_sha256_ = stored.init_sha256;
    earlier_revisions_ = stored.earlier_revisions;
    if (stored.revision != info_.revision) earlier_revisions_.push_back(stored.revision);
}

std::string config_of(TensorFile file) {
    upgrade(file);
    const Json recipe = read_recipe(file.text("recipe"));
    // A state also holds the changes that are still to come.
    const Json changes = file.metadata.contains(changes_key) ? parse_json(file.text(changes_key))
                                                             : recipe.value("changes", Json::array());
    return make_config(recipe["settings"], recipe["learner"], file.text("game"), changes).dump(2) + "\n";
}

}  // namespace chessrl
