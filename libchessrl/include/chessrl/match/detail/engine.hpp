#pragma once

#include <chessrl/search/detail/any_agent.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace chessrl {

/// A player of any game on a thread of its own, for front ends that must stay responsive. Orders and tasks are carried
/// out in turn, and only `finish` and the destructor block. Call it from one thread.
class Engine {
public:
    struct Order {
        AnyGame game;
        Limits limits{};
        /// If not empty, the legal moves to choose among.
        std::vector<std::string> only{};
        /// The answer waits for `stop`, even if the search ends.
        bool infinite = false;
        /// The clock and the answer wait for `ponder_hit` or `stop`.
        bool ponder = false;
        /// As in `AnyRequest`.
        int lines = 1;
        std::any tablebase{};
    };

    /// Called on the engine's thread. A line ends where the game does.
    struct Callbacks {
        std::function<void(const Order&, const AnyDecision&)> on_progress;
        /// Once for each order. Null if there is no legal move.
        std::function<void(const Order&, const AnyDecision*)> on_decision;
        std::function<void(const std::string&)> on_error;
    };

    Engine(AnyAgent agent, Callbacks callbacks)
        : callbacks_(std::move(callbacks)), agent_(std::move(agent)), thread_([this] { work(); }) {}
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
    /// Later orders go to this agent.
    void set_agent(const AnyAgent& agent, std::uint64_t seed = 0) {
        run([this, agent](const SearchSignals&) { agent_ = agent; });
        new_game(seed);
    }
    /// The player forgets its earlier games now, and not on the clock of the next order.
    void new_game(std::uint64_t seed = 0) {
        run([this, seed](const SearchSignals&) { agent_.new_game(seed); });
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
        order.limits.signals = &job->signals;
        job->order = std::move(order);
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
        std::optional<Order> order;
        SearchSignals signals;
        bool answered = false;

        [[nodiscard]] bool is_searching() const { return !task && !answered && !signals.stop; }

        [[nodiscard]] bool waits() const { return !signals.stop && ((order && order->infinite) || signals.pondering); }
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
                job.order ? answer(job, *job.order) : job.task(job.signals);
            } catch (const std::exception& error) {
                callbacks_.on_error(error.what());
            }
            lock.lock();
            jobs_.pop_front();
            changed_.notify_all();
        }
    }

    void answer(Job& job, const Order& order) {
        const std::optional<AnyDecision> decision = decide(job, order);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !job.waits(); });
        job.answered = true;
        lock.unlock();
        callbacks_.on_decision(order, decision ? &*decision : nullptr);
        agent_.after_move();
    }

    std::optional<AnyDecision> decide(const Job& job, const Order& order) {
        const auto report = [&](const AnyDecision& so_far) {
            callbacks_.on_progress(order, within_game(so_far, order.game));
        };
        const std::vector<std::string> candidates = order.only.empty() ? order.game->legal_moves() : order.only;
        if (candidates.empty()) return std::nullopt;
        try {
            const AnyDecision decision =
                agent_.choose({order.game, order.limits, order.only, report, order.lines, order.tablebase});
            if (job.waits()) report(decision);
            return within_game(decision, order.game);
        } catch (const std::exception& error) {
            callbacks_.on_error(error.what());
            return AnyDecision{{candidates[0]}};
        }
    }

    static AnyDecision within_game(AnyDecision decision, AnyGame game) {
        for (AnyDecision& other : decision.others) other = within_game(other, game);
        std::size_t plies = 0;
        do {
            game->play(decision.line[plies++]);
        } while (plies < decision.line.size() && !game->outcome().over());
        decision.line.resize(plies);
        return decision;
    }

    Callbacks callbacks_;
    /// Only the engine's thread uses it.
    AnyAgent agent_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::unique_ptr<Job>> jobs_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace chessrl
