#include "session.hpp"

#include "companion.hpp"

namespace chessrl::dashboard {

using namespace std::chrono_literals;

TrainResult Session::train(Learner& learner, TrainOptions options) {
    {
        const std::scoped_lock lock(mutex_);
        state_.info = learner.info();
    }
    options.stop = stop_;
    options.between_steps = [&](const std::filesystem::path& folder) { return between_steps(learner, folder); };
    options.on_board = [this](const BoardEvent& event) { on_board(event); };
    options.on_step = [this, also = options.on_step](const StepEvent& event) {
        if (also) also(event);
        const std::scoped_lock lock(mutex_);
        state_.seconds = event.seconds;
        state_.seconds_left = event.seconds_left;
    };
    const Companion companion(*this);
    try {
        TrainResult result = chessrl::train(learner, options);
        {
            const std::scoped_lock lock(mutex_);
            last_ = {learner.model(), result.progress.steps, result.seconds};
            state_.folder = result.location;
            state_.progress = result.progress;
            state_.saved_step = result.progress.steps;
        }
        finish(result.interrupted ? "stopped" : "finished", "");
        return result;
    } catch (const std::exception& error) {
        report_failure(error.what());
        throw;
    }
}

void Session::report_failure(const std::string& message) { finish("failed", message); }

void Session::finish(std::string phase, std::string message) {
    const std::scoped_lock lock(mutex_);
    state_.phase = std::move(phase);
    state_.message = std::move(message);
    state_.seconds_left = 0;
    over_ = true;
    changed_.notify_all();
}

bool Session::between_steps(Learner& learner, const std::filesystem::path& folder) {
    std::unique_lock lock(mutex_);
    state_.progress = learner.progress();
    if (state_.folder.empty()) state_.config = learner.config();
    state_.folder = folder;
    if (std::exchange(saving_, false)) state_.saved_step = learner.progress().steps;
    while (true) {
        for (Errand* errand : std::exchange(errands_, {})) {
            try {
                errand->work(learner);
            } catch (const std::exception&) {
                errand->failure = std::current_exception();
            }
            errand->done = true;
            changed_.notify_all();
        }
        state_.phase = paused_ ? "paused" : "running";
        saving_ = std::exchange(save_wanted_, false);
        if (saving_ || !paused_ || *stop_) return saving_;
        changed_.wait_for(lock, 100ms);  // a signal handler can set the flag, and cannot notify
    }
}

bool Session::run_errand(std::function<void(Learner&)> work) {
    Errand errand{std::move(work)};
    std::unique_lock lock(mutex_);
    errands_.push_back(&errand);
    changed_.notify_all();
    changed_.wait_for(lock, 20s, [&] { return errand.done || over_; });
    std::erase(errands_, &errand);
    if (errand.failure) std::rethrow_exception(errand.failure);
    return errand.done;
}

void Session::command(const std::string& action) {
    const std::scoped_lock lock(mutex_);
    if (over_) fail("the run has ended");
    if (action == "pause" || action == "resume") {
        paused_ = action == "pause";
    } else if (action == "save") {
        save_wanted_ = true;
    } else if (action == "stop") {
        *stop_ = true;
    } else {
        fail("unknown action {}", quote(action));
    }
    changed_.notify_all();
}

void Session::change(const std::string& name, const std::string& value) {
    const bool done = run_errand([&](Learner& learner) {
        learner.change(name, value);
        state_.config = learner.config();
    });
    if (!done) fail("the setting is unchanged: the run has ended, or is in a long step");
}

std::optional<Session::Snapshot> Session::snapshot() {
    run_errand([&](Learner& learner) { last_ = {learner.model(), learner.progress().steps, state_.seconds}; });
    const std::scoped_lock lock(mutex_);
    return last_;
}

void Session::on_board(const BoardEvent& event) {
    if (event.kind == BoardEvent::Kind::thinking && event.moves.size() > 1) return;
    const std::scoped_lock lock(mutex_);
    state_.own_game = true;
    Line line{state_.info.game, event.start, event.moves};
    if (event.kind == BoardEvent::Kind::game) {
        state_.game = std::move(line);
        state_.value = event.value;
        candidates_.clear();
        return;
    }
    if (!event.moves.empty()) candidates_.push_back({event.moves[0], event.value});
    line.moves.insert(line.moves.end(), event.expected.begin(), event.expected.end());
    state_.thought = {std::move(line), event.value, candidates_};
}

void Session::show(Line game, Thought thought) {
    const std::scoped_lock lock(mutex_);
    if (state_.own_game) return;
    state_.game = std::move(game);
    state_.value = thought.value;
    state_.thought = std::move(thought);
}

bool Session::over() const {
    const std::scoped_lock lock(mutex_);
    return over_;
}

std::filesystem::path Session::folder() const {
    const std::scoped_lock lock(mutex_);
    return state_.folder;
}

JobInfo Session::info() const {
    const std::scoped_lock lock(mutex_);
    return state_.info;
}

bool Session::wants_game() const {
    const std::scoped_lock lock(mutex_);
    return !state_.own_game && !paused_ && since_watched_ && since_watched_->seconds() < 2;
}

Json Session::status() {
    const State state = [&] {
        const std::scoped_lock lock(mutex_);
        since_watched_.emplace();
        return state_;
    }();
    Json titles = Json::array();
    for (const Metric& metric : state.info.metrics) titles.push_back({{"name", metric.name}, {"title", metric.title}});
    Json settings = Json::object();
    for (const auto& [name, value] : parse_setting_values(state.config)) {
        if (name != "changes") settings.emplace(name, value);
        for (const SettingChange& change : parse_changes(name == "changes" ? value : "[]"))
            settings[change.name] = change.value;
    }
    return {{"phase", state.phase},
            {"message", state.message},
            {"name", state.folder.filename().string()},
            {"learner", state.info.name},
            {"game", state.info.game},
            {"metrics", titles},
            {"settings", settings},
            {"steps", state.progress.steps},
            {"games", state.progress.games},
            {"positions", state.progress.positions},
            {"seconds", state.seconds},
            {"secondsLeft", state.seconds_left},
            {"savedStep", state.saved_step ? Json(*state.saved_step) : Json()},
            {"ownGame", state.own_game},
            {"value", state.value},
            {"board", state.game ? board_json(*state.game) : Json()},
            {"thought", state.thought ? thought_json(*state.thought) : Json()}};
}

}  // namespace chessrl::dashboard
