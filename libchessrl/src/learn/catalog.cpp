#include <chessrl/learn/detail/built_in_learners.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

namespace chessrl {
namespace {

constexpr const char* where_games_are =
    "Public PGN files are at https://database.lichess.org, https://database.nikonoel.fr (Lichess Elite) and "
    "https://www.pgnmentor.com/files.html";

void merge_into(std::deque<LearnerEntry>& catalog, LearnerEntry entry) {
    const auto known = std::ranges::find(catalog, entry.name, &LearnerEntry::name);
    if (known == catalog.end()) {
        catalog.push_back(std::move(entry));
        return;
    }
    known->makers.merge(entry.makers);
    if (!entry.makers.empty()) fail("there is already a learner {} of {}", entry.name, entry.makers.begin()->first);
}

std::deque<LearnerEntry>& registered_learners() {
    static std::deque<LearnerEntry> catalog = [] {
        std::deque<LearnerEntry> built_in;
#define CHESSRL_ADD(G) \
    for (LearnerEntry & entry : built_in_learners<G>()) merge_into(built_in, std::move(entry));
        CHESSRL_FOR_EACH_GAME(CHESSRL_ADD)
#undef CHESSRL_ADD
        return built_in;
    }();
    return catalog;
}

/// The game that a learner takes when its settings name none.
std::string usual_game(const LearnerEntry& learner, const Model* init, TrainingData* data) {
    if (init != nullptr) return init->game;
    if (const auto game = data != nullptr && data->teacher() ? data->teacher()->game() : std::nullopt) return *game;
    if (learner.data == LearnerEntry::Data::games) return std::string(game_of(data->games()).about().name);
    return learner.makers.contains(std::string(Chess::name)) ? std::string(Chess::name) : learner.makers.begin()->first;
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

std::string usual_preset(const LearnerEntry& learner, const SettingValues& values) {
    for (const char* setting : {"form", "network"}) {
        std::string name = lower_case(trim(last_value(values, setting).value_or("")));
        if (std::ranges::count(learner.presets, name) > 0) return name;
    }
    if (last_value(values, "network")) return learner.presets.front();
    for (const SettingSummary& setting : learner.settings) {
        if (!setting.own_preset.empty() && last_value(values, setting.name)) return setting.own_preset;
    }
    return learner.presets.front();
}

RecordFiles& TrainingData::games() {
    if (!games_) {
        games_ = std::make_unique<RecordFiles>(paths_, on_note_);
        games_->stop_on(stop_);
    }
    return *games_;
}

SettingSummary SettingSummary::of(const Setting& setting) {
    static constexpr std::array kinds{"integer", "seed", "real", "flag", "choice", "list"};  // as in Setting::Field
    return {.name = std::string(setting.name),
            .default_value = setting.value(),
            .range = setting.range(),
            .help = std::string(setting.help),
            .live = setting.is_live,
            .kind = setting.parse_text != nullptr && setting.choices.empty() ? "text" : kinds.at(setting.field.index()),
            .low = setting.low,
            .high = setting.high,
            .choices = setting.choices,
            .budget = setting.is_budget,
            .own_preset = std::string(setting.own_preset)};
}

const std::deque<LearnerEntry>& learner_catalog() { return registered_learners(); }

void add_to_catalog(LearnerEntry entry) { merge_into(registered_learners(), std::move(entry)); }

const LearnerEntry& find_learner(std::string_view name) {
    std::vector<std::string> names;
    for (const LearnerEntry& learner : learner_catalog()) {
        if (learner.name == name) return learner;
        names.push_back(learner.name);
    }
    fail("unknown learner {}; the learners are {}", quote(name), join(names, ", "));
}

PlayerSpec rated_player(Model model, std::string name) {
    const auto& learners = learner_catalog();
    const std::string maker = last_value(parse_setting_values(model.recipe), "learner").value_or("");
    const auto learner = std::ranges::find(learners, maker, &LearnerEntry::name);
    return {std::move(model), std::move(name), learner == learners.end() ? "" : learner->rated_way};
}

std::unique_ptr<Learner> make_learner(SettingValues values, const Model* init, TrainingData* data, Backend& backend,
                                      SettingNames named) {
    const LearnerEntry& learner = find_learner(take(values, "learner", learner_catalog().front().name));
    const bool needs_data = learner.data != LearnerEntry::Data::none;
    if (data != nullptr && data->teacher() && !learner.takes_teacher)
        fail("{} takes no teacher; nnue does, and td --form plain is its own", learner.name);
    if (data != nullptr && data->teacher() && !data->paths().empty()) fail("give --data or --teacher, not both");
    if (!needs_data && data != nullptr) fail("{} reads no games, so --data does not apply", learner.name);
    if (learner.data == LearnerEntry::Data::own && data == nullptr)
        fail("{} needs files to learn from, also to resume: give --data FILE{}", learner.name,
             learner.takes_teacher ? ", or --teacher PLAYER" : "");
    if (needs_data && data == nullptr)
        fail("{} needs games to learn from, also to resume: give --data FILE. {}", learner.name, where_games_are);
    std::string game = take(values, "game", "");
    if (game.empty()) game = usual_game(learner, init, data);
    if (!learner.makers.contains(game)) {
        std::vector<std::string> games;
        for (const auto& [name, maker] : learner.makers) games.push_back(name);
        fail("unknown game {} for {}, which learns {}", quote(game), learner.name, join(games, ", "));
    }
    if (learner.data == LearnerEntry::Data::games) {
        const GameEntry::About& of_files = game_of(data->games()).about();
        if (of_files.record_extension != find_game(game).about().record_extension)
            fail("the files hold games of {}, and the run is of {}", of_files.name, game);
    }
    const std::string preset = take(values, "preset", usual_preset(learner, values));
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
    for (std::string& name : named) std::ranges::replace(name, '-', '_');
    auto made = learner.makers.at(game)({preset, values, named, init, data, backend});
    made->set_named(std::move(named));
    if (learner.data == LearnerEntry::Data::own) {
        for (const std::filesystem::path& path : data->paths()) made->add_input(path);
        const auto& teacher = data->teacher();
        if (teacher && teacher->model() && !teacher->model()->source.empty()) made->add_input(teacher->model()->source);
    }
    for (const SettingChange& change : changes) made->change(change);
    return made;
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
