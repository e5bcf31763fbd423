#include "session.hpp"

#include <random>

#include "archive.hpp"
#include "companion.hpp"

namespace chessrl::dashboard {
namespace {

using namespace std::chrono_literals;

std::filesystem::path path_of(const std::shared_ptr<const Folder>& folder) try {
    return folder ? folder->path() : "";
} catch (const Error&) {
    return {};
}

/// The values that the settings have after all their changes.
Json settings_json(const std::string& config) {
    const SettingValues values = parse_setting_values(config);
    Json settings = Json::object();
    for (const auto& [name, value] : values) settings[name] = value;
    settings.erase("changes");
    for (const SettingChange& change : parse_changes(last_value(values, "changes").value_or("[]")))
        settings[change.name] = change.value;
    return settings;
}

Json or_null(const auto& optional) { return optional ? Json(*optional) : Json(); }

}  // namespace

std::string Session::State::phase(bool stop_wanted) const {
    if (!ending.empty()) return ending;
    if (stop_wanted) return "stopping";
    if (!folder) return "starting";
    if (!pause_wanted) return "running";
    return paused ? "paused" : "pausing";
}

Session::Session(std::atomic<bool>& stop, const std::string& learner, const std::string& game)
    : id_(fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()())), stop_(&stop) {
    state_.info.name = learner;
    state_.info.game = game;
}

TrainResult Session::train(Learner& learner, TrainOptions options) {
    {
        const std::scoped_lock lock(mutex_);
        state_.info = learner.info();
        if (options.minutes) state_.seconds_left = 60 * *options.minutes;
    }
    options.stop = stop_;
    options.between_steps = [&](const std::filesystem::path& folder) { return between_steps(learner, folder); };
    options.on_board = [this](const BoardEvent& event) { on_board(event); };
    options.on_note = [this, also = options.on_note](const std::string& text) {
        if (also) also(text);
        note(text);
    };
    options.on_step = [this, also = options.on_step](const StepEvent& event) {
        if (also) also(event);
        const std::scoped_lock lock(mutex_);
        state_.progress = event.job.progress();
        state_.seconds = earlier_seconds_ + event.seconds;
        state_.seconds_left = event.seconds_left;
        state_.last_metrics = event.report.metrics;
        state_.step.reset();
    };
    const Companion companion(*this);
    try {
        TrainResult result = chessrl::train(learner, options);
        begin(learner, result.location);  // a run with no step to do has not begun yet
        {
            const std::scoped_lock lock(mutex_);
            snapshot_ = {learner.model(), result.progress.steps, state_.seconds};
            state_.saved_step = result.progress.steps;
        }
        finish(result.interrupted ? "stopped" : "finished", "");
        return result;
    } catch (const std::exception& error) {
        finish("failed", error.what());
        throw;
    }
}

void Session::begin(const Learner& learner, const std::filesystem::path& folder) {
    if (state_.folder) return;  // only this thread writes it
    earlier_seconds_ = seconds_at(folder, learner.progress().steps);
    const std::scoped_lock lock(mutex_);
    state_.folder = std::make_shared<Folder>(folder);
    state_.config = learner.config();
    state_.progress = learner.progress();
    state_.seconds = earlier_seconds_;
}

void Session::finish(std::string phase, std::string message) {
    const std::scoped_lock lock(mutex_);
    state_.ending = std::move(phase);
    state_.message = std::move(message);
    state_.seconds_left.reset();
    state_.step.reset();
    state_.save_wanted = state_.saving = false;
    changed_.notify_all();
}

void Session::note(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    state_.message = text;
}

bool Session::between_steps(Learner& learner, const std::filesystem::path& folder) {
    begin(learner, folder);
    std::unique_lock lock(mutex_);
    if (std::exchange(state_.saving, false)) state_.saved_step = learner.progress().steps;
    while (true) {
        serve_requests(learner);
        state_.paused = state_.pause_wanted;
        state_.saving = std::exchange(state_.save_wanted, false);
        if (state_.saving) return true;
        if (!state_.paused || *stop_) break;
        changed_.wait_for(lock, 100ms);  // a signal handler can set the flag, and cannot notify
    }
    state_.step.emplace();
    return false;
}

void Session::serve_requests(Learner& learner) {
    if (changes_.empty() && !snapshot_wanted_) return;
    for (Change* change : std::exchange(changes_, {})) {
        try {
            learner.change(change->name, change->value);
            state_.config = learner.config();
        } catch (const std::exception&) {
            change->failure = std::current_exception();
        }
        change->done = true;
    }
    if (std::exchange(snapshot_wanted_, false)) snapshot_ = {learner.model(), learner.progress().steps, state_.seconds};
    changed_.notify_all();
}

void Session::command(const std::string& action) {
    const std::scoped_lock lock(mutex_);
    if (!state_.ending.empty()) fail("the run has ended");
    if (action == "pause" || action == "resume") {
        state_.pause_wanted = action == "pause";
    } else if (action == "save") {
        state_.save_wanted = true;
    } else if (action == "stop") {
        *stop_ = true;
    } else {
        fail("unknown action {}", quote(action));
    }
    changed_.notify_all();
}

void Session::change(const std::string& name, const std::string& value) {
    Change change{name, value};
    std::unique_lock lock(mutex_);
    changes_.push_back(&change);
    changed_.notify_all();
    changed_.wait(lock, [&] { return change.done || !state_.ending.empty(); });
    std::erase(changes_, &change);
    if (change.failure) std::rethrow_exception(change.failure);
    if (!change.done) fail("{} is unchanged, since the run has ended", one_line(name));
}

std::optional<Session::Snapshot> Session::snapshot() {
    std::unique_lock lock(mutex_);
    snapshot_wanted_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, 500ms, [&] { return !snapshot_wanted_ || !state_.ending.empty(); });
    return snapshot_;
}

void Session::on_board(const BoardEvent& event) {
    if (event.kind == BoardEvent::Kind::thinking && event.moves.size() > 1) return;
    const std::scoped_lock lock(mutex_);
    state_.own_game = true;
    // The board shows the position that the thought is about. A search gives only that position's text, which may lack
    // the move number. So unless it follows on the last move that was shown, it waits for the game that it leads to.
    if (event.kind == BoardEvent::Kind::game) {
        state_.game = own_game_ = {state_.info.game, event.start, event.moves};
        state_.value = event.value;
        state_.thought.reset();
        if (!search_.best.empty() && !event.moves.empty()) {
            state_.game->moves.pop_back();
            search_.position = *state_.game;
            state_.thought = search_;
        }
        own_position_ = event.position;
        search_ = {};
        return;
    }
    const Line root{state_.info.game, event.start};
    if (!event.moves.empty()) {
        const double figure = root.played()->side_to_move() == white ? event.value : -event.value;
        auto& candidates = search_.candidates;
        std::erase_if(candidates, [&](const auto& candidate) { return candidate.move == event.moves[0]; });
        candidates.insert(std::ranges::upper_bound(candidates, figure, std::greater(), &Thought::Candidate::figure),
                          {event.moves[0], figure});
    }
    if (event.moves.empty() || search_.candidates[0].move == event.moves[0]) {
        search_.best = event.moves;
        search_.best.insert(search_.best.end(), event.expected.begin(), event.expected.end());
        search_.value = event.value;
    }
    if (event.start != own_position_) return;
    state_.game = search_.position = own_game_;
    state_.thought = search_;
}

void Session::show(Thought thought) {
    const std::scoped_lock lock(mutex_);
    if (state_.own_game) return;
    state_.game = thought.position;
    state_.value = thought.value;
    state_.thought = std::move(thought);
}

bool Session::over() const {
    const std::scoped_lock lock(mutex_);
    return !state_.ending.empty();
}

std::filesystem::path Session::folder() const {
    const std::scoped_lock lock(mutex_);
    return path_of(state_.folder);
}

bool Session::deleted() const {
    const std::scoped_lock lock(mutex_);
    return !state_.ending.empty() && state_.folder && path_of(state_.folder).empty();
}

bool Session::wants_game() const {
    const std::scoped_lock lock(mutex_);
    return !state_.own_game && !state_.pause_wanted && since_watched_ && since_watched_->seconds() < 2;
}

Json Session::status() {
    const State state = [&] {
        const std::scoped_lock lock(mutex_);
        since_watched_.emplace();
        return state_;
    }();
    Json titles = Json::array();
    for (const Metric& metric : state.info.metrics) {
        const Json last =
            titles.size() < state.last_metrics.size() ? or_null(state.last_metrics[titles.size()]) : Json();
        titles.push_back({{"name", metric.name}, {"title", metric.title}, {"last", last}});
    }
    const double in_step = state.step ? state.step->seconds() : 0;
    return {{"id", id_},
            {"phase", state.phase(*stop_)},
            {"message", state.message},
            {"name", path_of(state.folder).filename().string()},
            {"learner", state.info.name},
            {"game", state.info.game},
            {"metrics", titles},
            {"settings", settings_json(state.config)},
            {"steps", state.progress.steps},
            {"games", state.progress.games},
            {"positions", state.progress.positions},
            {"seconds", state.seconds + in_step},
            {"secondsLeft", state.seconds_left ? Json(*state.seconds_left - in_step) : Json()},
            {"saving", state.save_wanted || state.saving},
            {"savedStep", or_null(state.saved_step)},
            {"ownGame", state.own_game},
            {"value", state.value},
            {"board", state.game ? board_json(*state.game) : Json()},
            {"thought", state.thought ? thought_json(*state.thought) : Json()}};
}

}  // namespace chessrl::dashboard
