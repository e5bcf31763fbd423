#pragma once

#include <chessrl/match/players.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace chessrl {

/// A player on a thread of its own, for front ends that must stay responsive. Orders are carried out in turn, and no
/// method but `wait_for` and the destructor blocks. Call it from one thread.
template <Game G>
class Engine {
public:
    struct Order {
        GameState<G> game{};
        Limits limits{};
        /// If not empty, the legal moves to choose among.
        std::vector<typename G::Move> only{};
        /// The answer waits for `stop`, even if the search ends.
        bool infinite = false;
        /// The clock and the answer wait for `ponder_hit` or `stop`.
        bool ponder = false;
        /// As in `Request`.
        int lines = 1;
    };

    /// Called on the engine's thread. A line ends where the game does.
    struct Callbacks {
        std::function<void(const Order&, const Decision<G>&)> on_progress;
        /// Once for each order. Null if there is no legal move.
        std::function<void(const Order&, const Decision<G>*)> on_decision;
        std::function<void(const std::string&)> on_error;
    };

    Engine(const Player<G>& player, const AgentOptions& options, Callbacks callbacks)
        : callbacks_(std::move(callbacks)), agent_(player.make_agent(options)), thread_([this] { work(); }) {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Stops all searches, and waits for their answers.
    ~Engine() {
        stop();
        change([&] { closing_ = true; });
        thread_.join();
    }

    /// Later orders go to this player.
    void set_player(const Player<G>& player, const AgentOptions& options) { next_agent_ = player.make_agent(options); }
    /// The next order starts a new game.
    void new_game() { next_is_new_game_ = true; }

    /// Stops any earlier order that would wait for ever.
    void go(Order order) {
        stop_waiting_orders();
        auto job = std::make_unique<Job>();
        job->signals.pondering = order.ponder;
        job->order = std::move(order);
        job->order.limits.signals = &job->signals;
        job->agent = std::move(next_agent_);
        job->new_game = std::exchange(next_is_new_game_, false);
        change([&] { jobs_.push_back(std::move(job)); });
    }

    /// Acts on the orders given so far, and on no later one.
    void stop() {
        for_each_job([](Job& job) { job.signals.stop = true; });
    }
    /// The same, for only those that are infinite or pondering.
    void stop_waiting_orders() {
        for_each_job([](Job& job) { job.signals.stop = job.signals.stop || job.waits(); });
    }
    /// The expected move was played: a pondering order goes on as a normal one.
    void ponder_hit() {
        for_each_job([](Job& job) { job.signals.pondering = false; });
    }

    /// Waits until every order is answered, or the time is up.
    void wait_for(std::chrono::milliseconds time) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, time, [&] { return jobs_.empty(); });
    }

private:
    struct Job {
        Order order;
        SearchSignals signals;
        std::unique_ptr<Agent<G>> agent;
        bool new_game = false;

        [[nodiscard]] bool waits() const { return !signals.stop && (order.infinite || signals.pondering); }
    };

    void change(auto edit) {
        const std::scoped_lock lock(mutex_);
        edit();
        changed_.notify_all();
    }

    void for_each_job(auto edit) {
        change([&] {
            for (const auto& job : jobs_) edit(*job);
        });
    }

    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
            if (jobs_.empty()) return;
            Job& job = *jobs_.front();
            lock.unlock();
            const std::optional<Decision<G>> decision = decide(job);
            lock.lock();
            changed_.wait(lock, [&] { return !job.waits(); });
            lock.unlock();
            callbacks_.on_decision(job.order, decision ? &*decision : nullptr);
            try {
                agent_->after_move();
            } catch (const std::exception& error) {
                callbacks_.on_error(error.what());
            }
            lock.lock();
            jobs_.pop_front();
            changed_.notify_all();
        }
    }

    std::optional<Decision<G>> decide(Job& job) {
        const Order& order = job.order;
        const auto report = [&](const Decision<G>& so_far) {
            callbacks_.on_progress(order, within_game(so_far, order.game));
        };
        const Request<G> request{order.game, order.limits, order.only, report, order.lines};
        try {
            if (job.agent) agent_ = std::move(job.agent);
            if (job.new_game) agent_->new_game(0);
            if (request.candidates().empty()) return std::nullopt;
            const Decision<G> decision = agent_->choose(request);
            if (job.waits()) report(decision);
            return within_game(decision, order.game);
        } catch (const std::exception& error) {
            callbacks_.on_error(error.what());
            return request.candidates().empty() ? std::nullopt
                                                : std::optional(Decision<G>::of(request.candidates()[0]));
        }
    }

    static Decision<G> within_game(Decision<G> decision, GameState<G> game) {
        for (Decision<G>& other : decision.others) other = within_game(other, game);
        const auto* end = decision.line.begin();
        do {
            game.play(*end++);
        } while (end != decision.line.end() && !game.outcome().over());
        decision.line.set_end(end);
        return decision;
    }

    Callbacks callbacks_;
    std::unique_ptr<Agent<G>> agent_;
    std::unique_ptr<Agent<G>> next_agent_;
    bool next_is_new_game_ = false;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::unique_ptr<Job>> jobs_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace chessrl
