#include "studio.hpp"

#include <chessrl/chessrl.hpp>

#include "review.hpp"

namespace chessrl::dashboard {
namespace {

Line line_of(const Json& request) {
    return {request.at("game"), request.value("start", ""), request.value("moves", std::vector<std::string>())};
}

Json learner_json(const LearnerEntry& learner) {
    Json settings = Json::array();
    for (const SettingSummary& setting : learner.settings) {
        settings.push_back({{"name", setting.name},
                            {"help", setting.help},
                            {"range", setting.range},
                            {"kind", setting.kind},
                            {"low", setting.low},
                            {"high", setting.high},
                            {"choices", setting.choices},
                            {"live", setting.live},
                            {"presetValues", setting.preset_values}});
    }
    Json games = Json::array();
    for (const auto& [game, maker] : learner.makers) games.push_back(game);
    const std::array data_kinds{Json(), Json("games"), Json("positions")};
    return {{"name", learner.name},
            {"summary", learner.summary},
            {"games", games},
            {"data", data_kinds.at(static_cast<std::size_t>(learner.data))},
            {"presets", learner.presets},
            {"settings", settings}};
}

/// A number that the request gives as text, as it does every setting.
template <class Number>
Number number_of(const Json& request, const char* name, Number otherwise, Number low, Number high) {
    if (request.contains(name)) Setting(name, otherwise, low, high, "").assign(request[name].get<std::string>());
    return otherwise;
}

Limits limits_of(const Json& request) { return {.movetime = number_of(request, "movetime", 300, 8, 5000)}; }

/// On the command line, some choices may also be the name of any file.
void refuse_files_as_choices(const LearnerEntry& learner, const SettingValues& settings) {
    for (const auto& [name, value] : settings) {
        if (name == "learner" || name == "game" || name == "preset") continue;
        const auto setting = std::ranges::find(learner.settings, name, &SettingSummary::name);
        if (setting == learner.settings.end()) fail("{} has no setting {}", learner.name, quote(name));
        if (setting->kind == "choice" && std::ranges::count(setting->choices, value) == 0)
            fail("{} must be one of {}, not {}", name, join(setting->choices, ", "), quote(value));
    }
}

}  // namespace

void Studio::close() {
    judge_.stop();
    generator_.close();
    const std::scoped_lock lock(trainer_mutex_);
    closed_ = true;
    stop_ = true;
    if (trainer_.joinable()) trainer_.join();
}

std::shared_ptr<Session> Studio::current() const {
    const std::scoped_lock lock(mutex_);
    return session_ && !session_->deleted() ? session_ : nullptr;
}

std::shared_ptr<Session> Studio::session() const {
    std::shared_ptr<Session> found = current();
    if (!found) fail("no run has been started");
    return found;
}

std::filesystem::path Studio::folder(const std::string& run) const {
    std::filesystem::path path = run.empty() ? session()->folder() : archive_.folder(run);
    if (path.empty()) fail("the run has no files yet");
    return path;
}

Json Studio::catalog() {
    Json learners = Json::array();
    for (const LearnerEntry& learner : learner_catalog()) learners.push_back(learner_json(learner));
    Json games = Json::array();
    for (const std::string& game : game_names()) {
        const auto bundled = Scale::bundled_elo(game);
        games.push_back({{"name", game},
                         {"shuffledStarts", find_game(game).about().has_shuffled_starts},
                         {"bundledElo", bundled ? Json(*bundled) : Json()}});
    }
    Json levels = Json::array();
    for (int elo = Level::lowest_elo; elo <= Level::highest_elo; elo += Level::elo_step) levels.push_back(elo);
    return {{"games", games},
            {"learners", learners},
            {"levels", levels},
            {"ratedNodes", {RatingOptions::usual_nodes, RatingOptions::usual_slow_nodes}}};
}

Json Studio::folders() const {
    Json free_names = Json::object();
    for (const LearnerEntry& learner : learner_catalog())
        free_names[learner.name] = archive_.new_folder("", learner.name).filename().string();
    return {{"canStart", can_start_},
            {"runs", archive_.runs_folder().string()},
            {"data", archive_.data_folder().string()},
            {"dataInFull", std::filesystem::absolute(archive_.data_folder()).string()},
            {"games", archive_.list_data(LearnerEntry::Data::games)},
            {"positions", archive_.list_data(LearnerEntry::Data::own)},
            {"freeNames", free_names}};
}

std::shared_ptr<const std::string> Studio::status() {
    const std::scoped_lock lock(status_mutex_);
    if (!status_ || status_age_.seconds() > 0.2) {
        Json status;
        if (const std::shared_ptr<Session> shown = current()) {
            status = shown->status();
            status["stored"] = archive_.has_run_at(shown->folder());
        }
        status_ = std::make_shared<std::string>(text_of(status));
        status_age_ = {};
    }
    return status_;
}

Json Studio::games(const std::string& run, const std::string& name) const {
    RecordFiles files({file(run, name)});
    return games_json(files);
}

Json Studio::model(const std::string& run) const {
    const Model saved = saved_model(run);
    Json exports = Json::array();
    for (const auto& [format, ending] : export_formats) {
        Json entry{{"format", format}, {"ending", ending}};
        try {
            std::ignore = export_model(saved, {format});
        } catch (const Error& error) {
            entry["refusal"] = error.what();
        }
        exports.push_back(entry);
    }
    return {{"architecture", saved.architecture},
            {"parameters", saved.parameter_count()},
            {"steps", recipe_of(saved).steps},
            {"way", rated_player(saved, "").way()},
            {"exports", exports}};
}

std::optional<Model> Studio::init_model(const Json& request, const std::string& game) const {
    if (!request.contains("init")) return std::nullopt;
    const Json& init = request.at("init");
    return init.contains("run") ? saved_model(init.at("run")) : default_model(game);
}

Json Studio::resolve(const Json& request) const {
    const LearnerEntry& learner = find_learner(request.at("learner").get<std::string>());
    const std::string game = request.at("game");
    const std::string preset = request.at("preset");
    if (std::ranges::count(learner.presets, preset) == 0) fail("{} has no preset {}", learner.name, quote(preset));
    try {
        const std::optional<Model> init = init_model(request, game);
        const Model* start = init ? &*init : nullptr;
        // Only making the learner shows whether it can start from the model. One that reads files would take too long.
        if (init && learner.data == LearnerEntry::Data::none)
            make_learner({{"learner", learner.name}, {"game", game}, {"preset", preset}}, start);
        const SettingValues values = learner.starting_values(preset, start);
        const auto given = request.value("settings", std::map<std::string, std::string>());
        return {{"values", std::map(values.begin(), values.end())},
                {"refusal", ""},
                {"usualPreset", usual_preset(learner, {given.begin(), given.end()})}};
    } catch (const Error& error) {
        return {{"values", Json::object()}, {"refusal", error.what()}};
    }
}

void Studio::generate(const Json& request) {
    if (request.value("action", "") == "stop") return generator_.stop();
    if (!can_start_) fail("this page shows a run that was started in a terminal");
    const Model model = latest_model(request);
    const DatagenOptions options{
        .out = archive_.new_data_file(request.at("file")),
        .positions = static_cast<std::uint64_t>(number_of(request, "positions", 100'000, 1, INT32_MAX)),
        .settings = {.nodes = number_of(request, "nodes", DatagenSettings().nodes, 1, 1'000'000'000)},
        .game = model.game};
    generator_.start(PlayerSpec(model, "model"), options);
}

Json Studio::review(const Json& request) {
    const Model judge = latest_model(request);
    const Line line =
        request.contains("text") ? read_pasted_game(request.at("game"), request.at("text")) : line_of(request);
    const std::scoped_lock lock(search_mutex_);
    return review_json(judge, line, closed_);
}

void Studio::start(const Json& request) {
    const std::scoped_lock starting(trainer_mutex_);
    if (!can_start_) fail("this page shows a run that was started in a terminal");
    if (closed_) fail("the dashboard is closing");
    if (const auto other = current(); other && !other->over()) fail("a run is under way; stop it first");

    TrainOptions options{.minutes = number_of(request, "minutes", TrainOptions::default_minutes, 1e-6, 1e7),
                         .threads = number_of(request, "threads", 0, 1, 1024),
                         .resume = request.contains("resume")};
    const auto given = request.value("settings", std::map<std::string, std::string>());
    RunRequest run{.settings = {given.begin(), given.end()}};
    if (options.resume && (!given.empty() || request.contains("name") || request.contains("init")))
        fail("a run goes on with its own name, settings and weights");
    if (options.resume) options.out = archive_.resumable_folder(request.at("resume"));
    const SettingValues settings = options.resume ? read_config(options.out / run_files::config) : run.settings;
    const LearnerEntry& learner = find_learner(last_value(settings, "learner").value_or("td"));
    refuse_files_as_choices(learner, run.settings);
    if (!options.resume) options.out = archive_.new_folder(request.value("name", ""), learner.name);
    run.init = init_model(request, last_value(settings, "game").value_or("chess"));
    const auto names = request.value("data", std::vector<std::string>());
    const auto data = archive_.data_files(learner.data, names);
    // Reading games may take minutes, so only such a learner is made on the run's thread.
    std::shared_ptr<Learner> made = data.empty() ? prepare_run(run, options).learner : nullptr;

    if (trainer_.joinable()) trainer_.join();
    stop_ = false;
    const auto started = std::make_shared<Session>(stop_, learner.name, last_value(settings, "game").value_or(""));
    const std::scoped_lock lock(status_mutex_, mutex_);
    session_ = started;
    status_ = nullptr;
    trainer_ = std::thread([=, this]() mutable {
        try {
            TrainingData files(data, [started](const std::string& text) { started->note(text); }, &stop_);
            if (!made) {
                run.data = &files;
                made = prepare_run(run, options).learner;
            }
            options.on_step = [&, is_noted = names.empty()](const StepEvent&) mutable {
                if (!std::exchange(is_noted, true)) note_data(started->folder(), names);
            };
            started->train(*made, options);
        } catch (const Interrupted&) {
            started->finish("stopped", "It was stopped while its files were being read, so nothing was written.");
        } catch (const std::exception& error) {
            started->finish("failed", error.what());
        }
    });
}

void Studio::steer(const Json& request) {
    const std::string action = request.at("action");
    if (action == "change") {
        session()->change(request.at("name"), request.at("value"));
    } else {
        session()->command(action);
    }
}

Json Studio::rate(const Json& request) {
    return judge_.rate(saved_model(request.at("run")), folder(request.at("run")));
}

Json Studio::rank(const Json& request) {
    const std::vector<std::string> runs = request.at("runs");
    if (runs.size() > max_round_robin_players) fail("at most {} runs can be ranked", max_round_robin_players);
    std::vector<Model> models;
    for (const std::string& run : runs) models.push_back(saved_model(run));
    return judge_.rank(models);
}

Json Studio::match(const Json& request) {
    return judge_.match(saved_model(request.at("run")), saved_model(request.at("opponent")));
}

Json Studio::position(const Json& request) { return board_json(line_of(request)); }

Json Studio::record(const Json& request) {
    const AnyGame game = line_of(request).played();
    const RecordHeader header{"chessrl dashboard", "-", request.value("white", "?"), request.value("black", "?"),
                              game->outcome()};
    return {{"text", game->record(header)}, {"ending", find_game(game->name()).about().record_extension}};
}

Model Studio::latest_model(const Json& request) const {
    if (!request.contains("run")) return default_model(request.value("game", "chess"));
    const std::string run = request.at("run");
    const std::shared_ptr<Session> live = current();
    std::error_code ignored;
    if (!live || live->over() || !std::filesystem::equivalent(folder(run), live->folder(), ignored))
        return saved_model(run);
    const auto snapshot = live->snapshot();
    if (!snapshot) fail("the run has no model yet");
    return snapshot->model;
}

Json Studio::analyse(const Json& request) {
    const Model thinker = latest_model(request);
    const std::scoped_lock lock(search_mutex_);
    return thought_json(
        think(thinker, line_of(request), limits_of(request), number_of(request, "candidates", 1, 1, 8)));
}

Json Studio::move(const Json& request) {
    const Model player = latest_model(request);
    std::optional<int> level;
    if (request.contains("level")) level = number_of(request, "level", 0, Level::lowest_elo, Level::highest_elo);
    const int seed = number_of(request, "seed", 0, 0, INT32_MAX);
    const std::scoped_lock lock(search_mutex_);
    return {{"move", reply(player, line_of(request), limits_of(request), level, seed)}};
}

}  // namespace chessrl::dashboard
