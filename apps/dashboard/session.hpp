#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/train.hpp>

#include <condition_variable>
#include <mutex>

#include "boards.hpp"

namespace chessrl::dashboard {

/// One stretch of training as others see and steer it. The training thread only ever copies a little under the lock,
/// so no reader can hold it up.
class Session {
public:
    /// Weights, and when they were taken.
    struct Snapshot {
        Model model;
        std::uint64_t step;
        double seconds;
    };

    /// `stop` ends the run when it is set. The learner and the game are shown until `train` is called.
    Session(std::atomic<bool>& stop, const std::string& learner, const std::string& game);

    /// Trains on this thread, while another rates the model and plays a game with it.
    TrainResult train(Learner& learner, TrainOptions options);
    /// For a run that ends before `train` is called. The phase is "stopped" or "failed".
    void finish(std::string phase, std::string message);
    /// Shows a line of news, such as how many games were read.
    void note(const std::string& text);

    /// "pause", "resume", "save" or "stop".
    void command(const std::string& action);
    /// Waits for the end of the step under way. Throws if the learner refuses the change, or the run ends first.
    void change(const std::string& name, const std::string& value);
    /// The latest weights. During a long step they are older ones, and there are none until the run has begun.
    std::optional<Snapshot> snapshot();

    [[nodiscard]] bool over() const;
    /// Where the run is now. Empty until it has a folder, and once that is deleted.
    [[nodiscard]] std::filesystem::path folder() const;
    /// Whether it has ended, and its folder is gone.
    [[nodiscard]] bool deleted() const;
    /// All that the page shows but for the history. It also tells the session that someone is watching.
    Json status();

    /// Whether anyone has watched lately, and the learner shows no game of its own.
    [[nodiscard]] bool wants_game() const;
    /// Shows the thought, and the game that it is about.
    void show(Thought thought);

private:
    /// What `status` reports.
    struct State {
        /// Empty until the run has ended.
        std::string ending{};
        std::string message{};
        JobInfo info{};
        std::shared_ptr<const Folder> folder{};
        std::string config = "{}";
        Progress progress{};
        MetricValues last_metrics{};
        /// The run's clock and what was left of its budget, when the last step ended.
        double seconds = 0;
        std::optional<double> seconds_left{};
        /// Runs while a step does.
        std::optional<Stopwatch> step{};
        bool pause_wanted = false;
        bool paused = false;
        bool save_wanted = false;
        bool saving = false;
        std::optional<std::uint64_t> saved_step{};
        bool own_game = false;
        std::optional<Line> game{};
        double value = 0;
        std::optional<Thought> thought{};

        [[nodiscard]] std::string phase(bool stop_wanted) const;
    };

    /// A change of a setting that waits for the training thread.
    struct Change {
        std::string name;
        std::string value;
        bool done = false;
        std::exception_ptr failure{};
    };

    void begin(const Learner& learner, const std::filesystem::path& folder);
    bool between_steps(Learner& learner, const std::filesystem::path& folder);
    void serve_requests(Learner& learner);
    void on_board(const BoardEvent& event);

    /// Tells this session from any other, also of another program and in a folder of the same name.
    std::string id_;
    std::atomic<bool>* stop_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    State state_;
    std::vector<Change*> changes_;
    std::optional<Snapshot> snapshot_;
    bool snapshot_wanted_ = true;
    std::optional<Stopwatch> since_watched_;

    // Only the training thread uses these.

    /// The run's clock when this session began.
    double earlier_seconds_ = 0;
    /// The learner's own game, the position at its end, and what its search has found so far.
    Line own_game_;
    std::string own_position_;
    Thought search_;
};

}  // namespace chessrl::dashboard
