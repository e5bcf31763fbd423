#include "companion.hpp"

#include <ctime>
#include <iostream>

#include "rating_log.hpp"

namespace chessrl::dashboard {
namespace {

/// Of all cores' time, for the ratings and for the game each.
constexpr double machine_share = 0.006;
constexpr std::uint64_t companion_nodes = 200;
constexpr int quick_pairs = 10;
constexpr std::size_t longest_game = 200;

/// The processor time of the calling thread.
double thread_seconds() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Paces one kind of work.
class Pace {
public:
    explicit Pace(double least_seconds) : least_(least_seconds), rest_(least_seconds) {}

    [[nodiscard]] bool due() const { return since_.seconds() >= rest_; }
    void run(const auto& work) {
        const double before = thread_seconds();
        work();
        rest_ = std::max(
            least_, (thread_seconds() - before) / (machine_share * std::max(1U, std::thread::hardware_concurrency())));
        since_ = {};
    }

private:
    double least_;
    double rest_;
    Stopwatch since_;
};

}  // namespace

Companion::~Companion() {
    signals_.stop = true;
    thread_.join();
}

void Companion::work() try {
    Pace ratings(2);
    Pace moves(1);
    std::optional<Session::Snapshot> shown;
    for (; !signals_.stop; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
        if (session_->folder().empty()) continue;
        if (ratings.due()) ratings.run([&] { rate(); });
        if (!session_->wants_game() || !moves.due()) continue;
        if (!shown || game_.moves.size() % 8 == 0) shown = session_->snapshot();
        if (shown) moves.run([&] { play_move(shown->model); });
    }
} catch (const Interrupted&) {
    return;
} catch (const std::exception& error) {
    std::cerr << fmt::format("warning: the dashboard has stopped rating this run: {}\n", error.what());
}

void Companion::rate() {
    const auto snapshot = session_->snapshot();
    if (!snapshot || snapshot->step <= rated_step_) return;
    const std::array players{rated_player(snapshot->model, "model")};
    Ratings ratings(find_game(snapshot->model.game), players,
                    {{.pairs = quick_pairs, .threads = 1, .stop = &signals_.stop}, kept_, 2});
    while (ratings.play_next()) continue;
    if (const std::filesystem::path folder = session_->folder(); !folder.empty())
        log_rating(folder, snapshot->step, snapshot->seconds, ratings.table()[0]);
    rated_step_ = snapshot->step;
}

void Companion::play_move(const Model& model) {
    if (game_.game.empty()) {
        AnyGame opening = find_game(model.game).start();
        Random random(++games_);
        while (opening->plies() < 2 && !opening->outcome().over()) opening->play(random.pick(opening->legal_moves()));
        game_ = {model.game, "", opening->moves()};
    }
    const Thought thought = think(model, game_, {.nodes = companion_nodes, .signals = &signals_}, 5);
    session_->show(thought);
    if (thought.best.empty() || game_.moves.size() == longest_game) {
        game_ = {};
    } else {
        game_.moves.push_back(thought.best[0]);
    }
}

}  // namespace chessrl::dashboard
