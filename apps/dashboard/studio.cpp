#include "studio.hpp"

#include <chessrl/learn/catalog.hpp>
#include <chessrl/match/game_catalog.hpp>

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
    return {{"name", learner.name},
            {"summary", learner.summary},
            {"presets", learner.presets},
            {"opponent", learner.opponent},
            {"needsData", learner.data != LearnerEntry::Data::none},
            {"settings", settings}};
}

/// A number that the request gives as text, as it does every setting.
template <class Number>
Number number_of(const Json& request, const char* name, Number otherwise, Number low, Number high) {
    if (request.contains(name)) Setting(name, otherwise, low, high, "").assign(request[name].get<std::string>());
    return otherwise;
}

}  // namespace

Studio::~Studio() {
    stop_ = true;
    if (trainer_.joinable()) trainer_.join();
}

std::shared_ptr<Session> Studio::session() const {
    const std::scoped_lock lock(mutex_);
    if (!session_) fail("no run has been started");
    return session_;
}

std::filesystem::path Studio::folder(const std::string& run) const {
    std::filesystem::path path = run.empty() ? session()->folder() : archive_.folder(run);
    if (path.empty()) fail("the run has no files yet");
    return path;
}

Json Studio::catalog() const {
    Json learners = Json::array();
    for (const LearnerEntry& learner : learner_catalog()) learners.push_back(learner_json(learner));
    Json games = Json::array();
    for (const auto& game : game_catalog()) games.push_back(game->about().name);
    return {{"games", games},
            {"learners", learners},
            {"canStart", can_start_},
            {"runsFolder", archive_.runs_folder().string()},
            {"dataFolder", archive_.data_folder().string()},
            {"data", archive_.list_data()}};
}

std::shared_ptr<const std::string> Studio::status() {
    const std::scoped_lock lock(status_mutex_);
    if (!status_ || status_age_.seconds() > 0.2) {
        std::unique_lock own(mutex_);
        const std::shared_ptr<Session> current = session_;
        own.unlock();
        status_ = std::make_shared<std::string>(text_of(current ? current->status() : Json()));
        status_age_ = {};
    }
    return status_;
}

Json Studio::games(const std::string& run, const std::string& name) const {
    RecordFiles files({file(run, name)});
    return games_json(files);
}

void Studio::start(const Json& request) {
    const auto given = request.at("settings").get<std::map<std::string, std::string>>();
    const SettingValues settings(given.begin(), given.end());
    const LearnerEntry& learner = find_learner(request.at("settings").value("learner", "td"));
    std::vector<std::filesystem::path> data;
    for (const std::string& name : request.value("data", std::vector<std::string>()))
        data.push_back(archive_.data_file(name));
    // Reading games may take minutes, so only such a learner is made on the run's thread.
    std::shared_ptr<Learner> made = data.empty() ? make_learner(settings) : nullptr;

    const std::scoped_lock lock(mutex_);
    if (!can_start_) fail("this page shows a run that was started in a terminal");
    if (session_ && !session_->over()) fail("a run is under way; stop it first");
    const TrainOptions options{.out = archive_.new_folder(request.value("name", ""), learner.name),
                               .minutes = number_of(request, "minutes", TrainOptions::default_minutes, 1e-6, 1e7),
                               .threads = number_of(request, "threads", 0, 1, 1024)};
    if (trainer_.joinable()) trainer_.join();
    stop_ = false;
    session_ = std::make_shared<Session>(stop_);
    trainer_ = std::thread([=, this, session = session_]() mutable {
        try {
            if (!made) {
                TrainingData files(data, {}, &stop_);
                made = make_learner(settings, nullptr, &files);
            }
            session->train(*made, options);
        } catch (const Interrupted&) {
            session->report_failure("stopped while the games were being read");
        } catch (const std::exception& error) {
            session->report_failure(error.what());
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

Json Studio::position(const Json& request) { return board_json(line_of(request)); }

Json Studio::analyse(const Json& request) {
    const auto model = [&]() -> Model {
        if (!request.contains("run")) return default_model();
        const std::string run = request["run"];
        if (!run.empty()) return Model::load(file(run, run_files::model));
        const auto snapshot = session()->snapshot();
        if (!snapshot) fail("the run has no model yet");
        return snapshot->model;
    }();
    const int candidates = number_of(request, "candidates", 1, 1, 8);
    const int movetime = number_of(request, "movetime", 300, 8, 5000);
    const std::scoped_lock lock(search_mutex_);
    return thought_json(think(model, line_of(request), {.movetime = movetime / candidates}, candidates));
}

}  // namespace chessrl::dashboard
