#pragma once

#include <chessrl/learn/train.hpp>

#include <condition_variable>
#include <mutex>

#include "boards.hpp"

namespace chessrl::dashboard {

/// One run as others see and steer it. The training thread only ever copies a little under the lock, so no reader can
/// hold it up.
class Session {
public:
    /// Weights, and when they were taken.
    struct Snapshot {
        Model model;
        std::uint64_t step;
        double seconds;
    };

    /// `stop` ends the run when it is set.
    explicit Session(std::atomic<bool>& stop) : stop_(&stop) {}

    /// Trains on this thread, while another rates the model and plays a game with it.
    TrainResult train(Learner& learner, TrainOptions options);
    /// For a run that could not start, or that threw.
    void report_failure(const std::string& message);

    /// "pause", "resume", "save" or "stop".
    void command(const std::string& action);
    /// Throws if the learner would refuse the change.
    void change(const std::string& name, const std::string& value);
    /// Waits for the end of the step under way. None if the run has no model yet, or is slow to get there.
    std::optional<Snapshot> snapshot();

    [[nodiscard]] bool over() const;
    /// Empty until the run has one.
    [[nodiscard]] std::filesystem::path folder() const;
    [[nodiscard]] JobInfo info() const;
    /// All that the page shows but for the history. It also tells the session that someone is watching.
    Json status();

    /// Whether anyone has watched lately, and the learner shows no game of its own.
    [[nodiscard]] bool wants_game() const;
    void show(Line game, Thought thought);

private:
    /// What `status` reports.
    struct State {
        std::string phase = "starting";
        std::string message{};
        JobInfo info{};
        std::filesystem::path folder{};
        std::string config = "{}";
        Progress progress{};
        double seconds = 0;
        double seconds_left = 0;
        std::optional<std::uint64_t> saved_step{};
        bool own_game = false;
        std::optional<Line> game{};
        double value = 0;
        std::optional<Thought> thought{};
    };

    /// A call that waits for the training thread.
    struct Errand {
        std::function<void(Learner&)> work;
        bool done = false;
        std::exception_ptr failure{};
    };

    bool between_steps(Learner& learner, const std::filesystem::path& folder);
    void on_board(const BoardEvent& event);
    /// False if the run ended first, or took too long.
    bool run_errand(std::function<void(Learner&)> work);
    void finish(std::string phase, std::string message);

    std::atomic<bool>* stop_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    State state_;
    std::vector<Errand*> errands_;
    bool paused_ = false;
    bool save_wanted_ = false;
    bool saving_ = false;
    bool over_ = false;
    std::optional<Snapshot> last_;
    std::optional<Stopwatch> since_watched_;
    /// Of the search under way. Only the training thread uses it.
    std::vector<Thought::Candidate> candidates_;
};

}  // namespace chessrl::dashboard
