#pragma once

#include <chessrl/match/detail/players.hpp>
#include <chessrl/search/tablebase.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace chessrl {

/// A player on a thread of its own, for front ends that must stay responsive. Orders and tasks are carried out in turn,
/// and only `finish` and the destructor block. Call it from one thread.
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
        const Tablebase<G>* tablebase = nullptr;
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

    /// Work other than a search. It should end soon after the signals say `stop`.
    using Task = std::function<void(const SearchSignals&)>;

    void run(Task task) {
        auto job = std::make_unique<Job>();
        job->task = std::move(task);
        change([&] { jobs_.push_back(std::move(job)); });
    }
    /// Later orders go to this player.
    void set_player(const Player<G>& player, const AgentOptions& options, std::uint64_t seed = 0) {
        run([this, agent = std::shared_ptr(player.make_agent(options))](const SearchSignals&) { agent_ = agent; });
        new_game(seed);
    }
    /// The player forgets its earlier games now, and not on the clock of the next order.
    void new_game(std::uint64_t seed = 0) {
        run([this, seed](const SearchSignals&) { agent_->new_game(seed); });
    }
    /// Calls back once the tasks so far are done. A search could take for ever, so during one it calls back at once.
    void when_ready(const std::function<void()>& callback) {
        std::unique_lock lock(mutex_);
        const bool at_once = std::ranges::all_of(jobs_, [](const auto& job) { return !job->task; }) ||
                             std::ranges::any_of(jobs_, [](const auto& job) { return job->is_searching(); });
        lock.unlock();
        at_once ? callback() : run([callback](const SearchSignals&) { callback(); });
    }

    /// Stops any earlier order that would wait for ever.
    void go(Order order) {
        stop_waiting_orders();
        auto job = std::make_unique<Job>();
        job->signals.pondering = order.ponder;
        job->order = std::move(order);
        job->order.limits.signals = &job->signals;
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

    /// Waits for all the work so far, but stops a search that goes on for longer than this.
    void finish(std::chrono::milliseconds patience) {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, patience, [&] { return jobs_.empty(); })) {
            if (!jobs_.front()->task) jobs_.front()->signals.stop = true;
            changed_.notify_all();
        }
    }

private:
    /// A task, or else an order.
    struct Job {
        Task task;
        Order order;
        SearchSignals signals;
        bool answered = false;

        [[nodiscard]] bool is_searching() const { return !task && !answered && !signals.stop; }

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
            try {
                job.task ? job.task(job.signals) : answer(job);
            } catch (const std::exception& error) {
                callbacks_.on_error(error.what());
            }
            lock.lock();
            jobs_.pop_front();
            changed_.notify_all();
        }
    }

    void answer(Job& job) {
        const std::optional<Decision<G>> decision = decide(job);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !job.waits(); });
        job.answered = true;
        lock.unlock();
        callbacks_.on_decision(job.order, decision ? &*decision : nullptr);
        agent_->after_move();
    }

    std::optional<Decision<G>> decide(Job& job) {
        const Order& order = job.order;
        const auto report = [&](const Decision<G>& so_far) {
            callbacks_.on_progress(order, within_game(so_far, order.game));
        };
        const Request<G> request{order.game, order.limits, order.only, report, order.lines, order.tablebase};
        try {
            if (request.candidates().empty()) return std::nullopt;
            const Decision<G> decision = choose_with_tablebase(*agent_, request);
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
    /// Only the engine's thread uses it.
    std::shared_ptr<Agent<G>> agent_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::unique_ptr<Job>> jobs_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace chessrl
