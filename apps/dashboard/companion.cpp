#include "companion.hpp"

#include <chessrl/core/csv.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/match/game_catalog.hpp>

#include <ctime>
#include <fstream>
#include <iostream>

namespace chessrl::dashboard {
namespace {

/// Of all cores' time, for the ratings and for the game each.
constexpr double machine_share = 0.006;
constexpr std::uint64_t companion_nodes = 200;
constexpr int rating_pairs = 10;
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

/// A run's clock at one of its steps, which counts the time before it was resumed too.
double seconds_at(const std::filesystem::path& metrics, std::uint64_t step) {
    std::ifstream in(metrics);
    CsvReader reader(in);
    CsvRecord row;
    reader.next(row);
    const auto column = [&](const char* name) -> std::size_t {
        return std::ranges::find(row.fields, name) - row.fields.begin();
    };
    const std::size_t steps = column("step");
    const std::size_t seconds = column("seconds");
    while (reader.next(row)) {
        if (std::max(steps, seconds) < row.fields.size() && parse_unsigned(row.fields[steps]) == step)
            return parse_real(row.fields[seconds]).value_or(0);
    }
    return 0;
}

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
        if (ratings.due()) {
            if (const auto snapshot = session_->snapshot(); snapshot && snapshot->step > rated_step_) {
                ratings.run([&] { rate(*snapshot); });
            } else {
                ratings.run([] {});
            }
        }
        if (!session_->wants_game() || !moves.due()) continue;
        if (!shown || game_.moves.size() % 8 == 0) shown = session_->snapshot();
        if (shown) moves.run([&] { play_move(shown->model); });
    }
} catch (const Interrupted&) {
    return;
} catch (const std::exception& error) {
    std::cerr << fmt::format("warning: the dashboard has stopped rating this run: {}\n", error.what());
}

void Companion::rate(const Session::Snapshot& snapshot) {
    const MatchOptions options{.pairs = rating_pairs,
                               .limits = {.nodes = companion_nodes},
                               .seed = snapshot.step,
                               .threads = 1,
                               .stop = &signals_.stop};
    const LearnerEntry& learner = find_learner(session_->info().name);
    const MatchResult result = find_game(snapshot.model.game)
                                   .match(PlayerSpec(snapshot.model, "model", learner.rated_way),
                                          PlayerSpec(std::string(built_in_prefix) + learner.opponent), options);
    if (!earlier_seconds_)
        earlier_seconds_ = seconds_at(session_->folder() / run_files::metrics, snapshot.step) - snapshot.seconds;
    const AppendFile& file = strength_ ? *strength_ : strength_.emplace(session_->folder() / run_files::strength);
    if (file.size() == 0) file.append("step,seconds,score,elo,elo_low,elo_high\n");
    file.append(fmt::format("{},{:.3f},{},{:.1f},{:.1f},{:.1f}\n", snapshot.step, *earlier_seconds_ + snapshot.seconds,
                            result.score(), result.elo(), result.elo_low(), result.elo_high()));
    rated_step_ = snapshot.step;
}

void Companion::play_move(const Model& model) {
    if (game_.game.empty()) {
        AnyGame opening = find_game(model.game).start();
        Random random(++games_);
        while (opening->plies() < 2 && !opening->outcome().over()) opening->play(random.pick(opening->legal_moves()));
        game_ = {model.game, "", opening->moves()};
    }
    const Thought thought = think(model, game_, {.nodes = companion_nodes, .signals = &signals_}, 4);
    session_->show(game_, thought);
    if (thought.best.moves.empty() || game_.moves.size() == longest_game) {
        game_ = {};
    } else {
        game_.moves.push_back(thought.best.moves[0]);
    }
}

}  // namespace chessrl::dashboard
