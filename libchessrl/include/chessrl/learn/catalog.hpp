#pragma once

#include <chessrl/backend/detail/cpu.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/match/detail/player_spec.hpp>

#include <deque>
#include <map>
#include <memory>

// The learners that front ends can name. A program adds its own with `register_learner`.

namespace chessrl {

/// The files that `--data` names, which a learner opens in the way that it needs, or else the player that `--teacher`
/// names.
class TrainingData {
public:
    /// Once `stop` is set, reading throws `Interrupted`.
    explicit TrainingData(std::vector<std::filesystem::path> paths, Notes on_note = {},
                          const std::atomic<bool>* stop = nullptr, std::optional<PlayerSpec> teacher = {})
        : paths_(std::move(paths)), teacher_(std::move(teacher)), on_note_(std::move(on_note)), stop_(stop) {}

    /// Itself, or null if it has neither files nor a teacher.
    TrainingData* if_given() { return paths_.empty() && !teacher_ ? nullptr : this; }
    [[nodiscard]] const std::optional<PlayerSpec>& teacher() const { return teacher_; }

    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
    [[nodiscard]] const Notes& on_note() const { return on_note_; }
    [[nodiscard]] const std::atomic<bool>* stop() const { return stop_; }

    /// The files as recorded games.
    RecordFiles& games();
    /// How many of those were bad and were skipped, or else what a learner that opens the files itself has counted.
    [[nodiscard]] std::uint64_t skipped() const { return games_ ? games_->skipped() : skipped_; }
    void count_skipped(std::uint64_t count) { skipped_ = count; }

private:
    std::vector<std::filesystem::path> paths_;
    std::optional<PlayerSpec> teacher_;
    Notes on_note_;
    const std::atomic<bool>* stop_;
    std::unique_ptr<RecordFiles> games_;
    std::uint64_t skipped_ = 0;
};

/// A setting as help texts and reference pages show it.
struct SettingSummary {
    std::string name;
    std::string default_value;
    std::string range;
    std::string help;
    bool live = false;
    /// For forms: "integer" and "real" have bounds, "choice" has choices, and the rest are "flag", "text", "seed" and
    /// "list".
    std::string kind{};
    double low = 0;
    double high = 0;
    std::vector<std::string> choices{};
    /// Its value in each of the learner's presets.
    std::vector<std::string> preset_values{};
    /// As in `Setting`.
    bool budget = false;
    std::string own_preset{};
    /// Whether a new run on a GPU gets another value in some preset.
    bool depends_on_device = false;

    static SettingSummary of(const Setting& setting);
};

/// What a learner is made from. The pointers may be null.
struct LearnerRequest {
    std::string_view preset;
    const SettingValues& values;
    const SettingNames& named;
    const Model* init;
    TrainingData* data;
    Backend& backend;
};

struct LearnerEntry {
    /// A learner reads no files, recorded games, or files of a kind that it opens itself.
    enum class Data : std::uint8_t { none, games, own };

    std::string name;
    std::string summary;
    /// The way that its models play when they are rated, if their own way would not show what they have learned.
    std::string rated_way{};

    /// Whether a teacher can take the place of its files.
    bool takes_teacher = false;
    /// False for one that only writes its model, so that a run of it has nothing to go on with.
    bool has_steps = true;

    // `register_learner` fills in the rest.

    /// The first is the default.
    std::vector<std::string> presets{};
    std::vector<SettingSummary> settings{};
    Data data = Data::none;
    /// The settings of a preset, with the defaults that it takes from an init model, which may be null.
    std::function<SettingValues(std::string_view preset, const Model* init)> starting_values{};
    /// By the name of each game that it can learn.
    std::map<std::string, std::function<std::unique_ptr<Learner>(const LearnerRequest&)>> makers{};
};

/// The library's learners, and then those that the program has registered.
const std::deque<LearnerEntry>& learner_catalog();
/// Throws, naming the learners, if there is none of this name.
const LearnerEntry& find_learner(std::string_view name);
/// A model that plays in the `rated_way` of the learner that made it.
PlayerSpec rated_player(Model model, std::string name);
/// Adds an entry, or adds its games to the entry that has its name.
void add_to_catalog(LearnerEntry entry);

/// Makes a learner from its settings, among which `learner`, `game` and `preset` may stand. The other settings change
/// the preset's. `change` and `changes` give one `SettingChange` or a JSON list of them.
/// The game defaults to that of `init`, then to that of `data`, and then to chess. `named` are those of the values that
/// the user asked for, which are refused if they would have no effect. The others may come from a list of all settings.
std::unique_ptr<Learner> make_learner(SettingValues values, const Model* init = nullptr, TrainingData* data = nullptr,
                                      Backend& backend = cpu_backend(), SettingNames named = {});

/// The preset of a run that names none. A form or a kind of network may need other defaults too, which the preset of
/// its name then has. Where no network is named, a setting that belongs to another preset's network takes that preset.
std::string usual_preset(const LearnerEntry& learner, const SettingValues& values);

/// Every learner's settings, as a page of Markdown.
std::string settings_reference();

namespace detail {

template <class Settings>
Settings preset_of(std::string_view name) {
    if constexpr (requires { Settings::preset(name); }) {
        return Settings::preset(name);
    } else {
        return {};
    }
}

template <class Settings>
void size_for_gpu(Settings& settings, std::string_view preset) {
    if constexpr (requires { settings.size_for_gpu(preset); }) settings.size_for_gpu(preset);
}

/// Calls the learner's constructor with as many of the init model and the backend as it takes.
template <class L>
std::unique_ptr<Learner> construct_learner(const LearnerRequest& request, auto&... first) {
    if constexpr (std::is_constructible_v<L, decltype(first)..., const Model*, Backend&>) {
        return std::make_unique<L>(first..., request.init, request.backend);
    } else {
        if (!request.backend.on_host()) fail("this learner runs only on the CPU");
        if constexpr (std::is_constructible_v<L, decltype(first)..., const Model*>) {
            return std::make_unique<L>(first..., request.init);
        } else {
            if (request.init != nullptr) fail("this learner cannot start from a model");
            return std::make_unique<L>(first...);
        }
    }
}

/// Completes an entry for the learner `L` of one game.
template <class L, class Settings>
LearnerEntry learner_entry(LearnerEntry entry, std::string_view game) {
    entry.presets = {"default"};
    if constexpr (requires { Settings::presets; })
        entry.presets.assign(Settings::presets.begin(), Settings::presets.end());
    Settings defaults;
    for (const Setting& setting : defaults.describe()) entry.settings.push_back(SettingSummary::of(setting));
    for (const std::string& name : entry.presets) {
        auto preset = preset_of<Settings>(name);
        for (std::size_t i = 0; const Setting& setting : preset.describe())
            entry.settings[i++].preset_values.push_back(setting.value());
        size_for_gpu(preset, name);
        for (std::size_t i = 0; const Setting& setting : preset.describe()) {
            SettingSummary& summary = entry.settings[i++];
            if (setting.value() != summary.preset_values.back()) summary.depends_on_device = true;
        }
    }

    entry.starting_values = [](std::string_view preset, [[maybe_unused]] const Model* init) {
        auto settings = preset_of<Settings>(preset);
        if constexpr (requires { settings.adopt(*init); }) {
            if (init != nullptr) settings.adopt(*init);
        }
        SettingValues values;
        for (const Setting& setting : settings.describe()) values.emplace_back(setting.name, setting.value());
        return values;
    };

    constexpr bool reads_games = std::is_constructible_v<L, RecordFiles&, Settings&>;
    constexpr bool reads_files = std::is_constructible_v<L, TrainingData&, Settings&>;
    if (reads_games) entry.data = LearnerEntry::Data::games;
    if (reads_files) entry.data = LearnerEntry::Data::own;
    entry.makers[std::string(game)] = [](const LearnerRequest& request) {
        auto settings = preset_of<Settings>(request.preset);
        if (!request.backend.on_host()) size_for_gpu(settings, request.preset);
        if constexpr (requires { settings.suit_teacher(); }) {
            if (request.data != nullptr && request.data->teacher()) settings.suit_teacher();
        }
        if constexpr (requires { settings.adopt(*request.init); }) {
            if (request.init != nullptr) settings.adopt(*request.init);
        }
        assign(settings.describe(), request.values);
        if constexpr (requires { settings.named; }) settings.named = request.named;
        if constexpr (reads_files) {
            return construct_learner<L>(request, *request.data, settings);
        } else if constexpr (reads_games) {
            return construct_learner<L>(request, request.data->games(), settings);
        } else {
            return construct_learner<L>(request, settings);
        }
    };
    return entry;
}

}  // namespace detail

/// Lets `chessrl train` and the dashboard name the learner `L` of a game. Call it once for each game, before they run.
///
/// `Settings` has `describe()`, and may have `presets`, `preset(name)`, `size_for_gpu(preset)` and
/// `adopt(init)`. The constructor of `L` takes the settings, and then perhaps the init model's address and a
/// backend. One that learns from files takes a `RecordFiles&` or a `TrainingData&` first.
template <class L, class Settings>
void register_learner(LearnerEntry entry, std::string_view game) {
    add_to_catalog(detail::learner_entry<L, Settings>(std::move(entry), game));
}

}  // namespace chessrl
