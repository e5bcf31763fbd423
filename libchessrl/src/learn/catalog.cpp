#include <chessrl/learn/a2c/a2c_learner.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/online_td/online_td_learner.hpp>
#include <chessrl/learn/programmed/programmed_learner.hpp>
#include <chessrl/learn/supervised/supervised_learner.hpp>
#include <chessrl/learn/td/td_learner.hpp>

namespace chessrl {
namespace {

constexpr const char* where_games_are =
    "Public PGN files are at https://database.lichess.org, https://database.nikonoel.fr (Lichess Elite) and "
    "https://www.pgnmentor.com/files.html";

/// `Settings` has `presets`, `preset(name)`, `adopt(model)` and `describe()`.
template <template <class> class LearnerOf, class Settings>
LearnerEntry entry(std::string name, std::string summary, std::string opponent) {
    LearnerEntry entry{std::move(name),
                       std::move(summary),
                       {Settings::presets.begin(), Settings::presets.end()},
                       std::move(opponent),
                       {},
                       {}};
    static constexpr std::array kinds{"integer", "seed", "real", "flag", "choice", "list"};  // as in Setting::Field
    Settings defaults;
    for (const Setting& setting : defaults.describe()) {
        entry.settings.push_back({std::string(setting.name), setting.value(), setting.range(),
                                  std::string(setting.help), setting.is_live, kinds.at(setting.field.index()),
                                  setting.low, setting.high, setting.choices});
    }
    for (const std::string& name : entry.presets) {
        Settings preset = Settings::preset(name);
        for (std::size_t i = 0; const Setting& setting : preset.describe())
            entry.settings[i++].preset_values.push_back(setting.value());
    }
    entry.make = [name = entry.name](std::string_view game, std::string_view preset, const SettingValues& values,
                                     const Model* init, RecordFiles* data, Backend& backend) {
        Settings settings = Settings::preset(preset);
        if (init != nullptr) settings.adopt(*init);
        assign(settings.describe(), values);
        return with_game(game, [&]<class G>(G) -> std::unique_ptr<Learner> {
            if constexpr (std::is_constructible_v<LearnerOf<G>, RecordFiles&>) {
                if (data == nullptr)
                    fail("{} needs games to learn from, also to resume: give --data FILE. {}", name, where_games_are);
                return std::make_unique<LearnerOf<G>>(*data, settings, init, backend);
            } else {
                if (data != nullptr) fail("{} reads no games, so --data does not apply", name);
                return std::make_unique<LearnerOf<G>>(settings, init, backend);
            }
        });
    };
    entry.needs_data = std::is_constructible_v<LearnerOf<Chess>, RecordFiles&>;
    if constexpr (requires { Settings::implied(); }) entry.implied = Settings::implied();
    return entry;
}

/// Removes every value with this name, and returns the last.
std::string take(SettingValues& values, std::string_view name, std::string if_missing) {
    for (const auto& [key, value] : values) {
        if (key == name) if_missing = lower_case(trim(value));
    }
    std::erase_if(values, [&](const auto& value) { return value.first == name; });
    return if_missing;
}

}  // namespace

const std::vector<LearnerEntry>& learner_catalog() {
    static const std::vector<LearnerEntry> catalog{
        entry<TdLearner, TdSettings>("td", "self-play with search, and TD(lambda) on the search's scores", "material"),
        entry<A2cLearner, A2cSettings>("a2c", "actor-critic with generalised advantages, and no search", "greedy"),
        entry<OnlineTdLearner, OnlineTdSettings>("online-td",
                                                 "a selective search that trains its network at every node", "greedy"),
        entry<SupervisedLearner, SupervisedSettings>("supervised", "the moves and results of the games in --data",
                                                     "greedy"),
        entry<ProgrammedLearner, ProgrammedSettings>(
            "programmed", "weights written from the board's geometry, with no training", "greedy"),
    };
    return catalog;
}

const LearnerEntry& find_learner(std::string_view name) {
    std::vector<std::string> names;
    for (const LearnerEntry& learner : learner_catalog()) {
        if (learner.name == name) return learner;
        names.push_back(learner.name);
    }
    fail("unknown learner {}; the learners are {}", quote(name), join(names, ", "));
}

std::unique_ptr<Learner> make_learner(SettingValues values, const Model* init, RecordFiles* data, Backend& backend) {
    const LearnerEntry& learner = find_learner(take(values, "learner", learner_catalog().front().name));
    const std::string usual_game = data != nullptr ? data->game() : std::string(Chess::name);
    const std::string game = take(values, "game", init != nullptr ? init->game : usual_game);
    const std::string preset = take(values, "preset", learner.presets.front());
    if (std::ranges::count(learner.presets, preset) == 0) {
        fail("unknown preset {}; {} has {}", quote(preset), learner.name, join(learner.presets, ", "));
    }
    if (std::ranges::count(learner.settings, "seed", &SettingSummary::name) == 0) {
        std::uint64_t seed = 0;  // a run's seed also serves the match that rates it, so any learner may be given one
        Setting("seed", seed, "").assign(take(values, "seed", "0"));
    }
    std::vector<SettingChange> changes;
    for (const auto& [name, text] : values) {
        if (name == "change") changes.push_back(SettingChange::parse(text));
        if (name == "changes") std::ranges::move(parse_changes(text), std::back_inserter(changes));
    }
    std::erase_if(values, [](const auto& value) { return value.first == "change" || value.first == "changes"; });
    auto made = learner.make(game, preset, values, init, data, backend);
    for (const SettingChange& change : changes) made->change(change);
    return made;
}

SettingValues resumed_settings(std::string_view config, const SettingValues& given) {
    SettingValues values = in_context("the run's config", [&] { return parse_setting_values(config); });
    if (const auto learner = std::ranges::find(values, "learner", &SettingValues::value_type::first);
        learner != values.end()) {
        const SettingValues& implied = find_learner(lower_case(trim(learner->second))).implied;
        values.insert(values.begin(), implied.begin(), implied.end());
    }
    // The stored settings would hide a preset. Without them, the checkpoint refuses one that differs from its own.
    if (std::ranges::count(given, "preset", &SettingValues::value_type::first) > 0)
        std::erase_if(values, [](const auto& value) { return value.first != "learner" && value.first != "game"; });
    values.insert(values.end(), given.begin(), given.end());
    return values;
}

std::string settings_reference() {
    std::string page =
        "# Settings\n\nThis page is the output of `chessrl settings`. Each setting is a flag of `chessrl train` "
        "(`--name`, with\n"
        "hyphens or underscores), a key of a `--config` file, and a field of the learner's settings struct.\n"
        "A live one can also [change during a run](commands.md#runs).\n";
    for (const LearnerEntry& learner : learner_catalog()) {
        page += fmt::format(
            "\n## {}\n\nPresets: {}.\n\n| Setting | Default | Range | Meaning |\n| --- | --- | --- | --- |\n",
            learner.name, join(learner.presets, ", "));
        for (const SettingSummary& setting : learner.settings) {
            page += fmt::format("| `{}`{} | {} | {} | {} |\n", setting.name, setting.live ? " (live)" : "",
                                setting.default_value, setting.range, setting.help);
        }
    }
    return page;
}

}  // namespace chessrl
