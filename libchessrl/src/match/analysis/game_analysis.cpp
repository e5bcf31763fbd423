#include <chessrl/core/detail/profile.hpp>
#include <chessrl/data/position_files.hpp>
#include <chessrl/match/analysis/detail/game_analysis.hpp>

#include <mutex>

namespace chessrl {
namespace {

/// A thread takes this many positions of a game, from the last to the first. So each search finds in its hash table
/// what the game's next moves led to, and the threads can share even a single game.
constexpr std::size_t positions_in_a_stretch = 16;
/// Stands for a score that an outside engine did not give.
constexpr int no_score = INT32_MIN;

AnalysedPosition analyse_position(AnyAgent& agent, AnyGame& game, bool is_last, bool needs_depth,
                                  const Limits& limits) {
    constexpr std::size_t longest_line = 12;
    AnalysedPosition analysed{game->side_to_move()};
    // A game may go on where a draw could be claimed.
    if (const Outcome outcome = game->outcome(); is_last && outcome.over()) {
        analysed.score = reward(outcome.result, analysed.mover) * win_score;
        return analysed;
    }
    const AnyDecision decision = agent.choose(game, limits);
    if (limits.stopped()) throw Interrupted{};
    analysed.score = needs_depth && decision.depth == 0 && decision.score == 0 ? no_score : decision.score;
    for (const std::string& move : std::span(decision.line).first(std::min(decision.line.size(), longest_line))) {
        analysed.line.push_back(game->record_move(move));
        game->play(move);
    }
    for (std::size_t played = 0; played < analysed.line.size(); ++played) game->undo();
    return analysed;
}

/// Gives each move its verdict, and each side its totals.
void judge_game(AnalysedGame& analysed) {
    std::vector<AnalysedPosition>& positions = analysed.positions;
    const std::vector<std::string> moves = analysed.game->record_moves();
    if (positions.back().score == no_score) positions.back().score = 0;
    for (std::size_t ply = moves.size(); ply-- > 0;) {
        AnalysedPosition& here = positions[ply];
        const int after = (positions[ply + 1].mover == here.mover ? 1 : -1) * positions[ply + 1].score;
        // Engines answer a forced move without a score.
        if (here.score == no_score) here.score = is_mate(after) ? after - (after > 0 ? 1 : -1) : after;
        here.move = moves[ply];
        if (here.move != here.line[0]) here.verdict = judge_move(here.score, after);
        SideAnalysis& side = analysed.sides[here.mover];
        ++side.moves;
        side.inaccuracies += here.verdict == MoveVerdict::inaccuracy ? 1 : 0;
        side.mistakes += here.verdict == MoveVerdict::mistake ? 1 : 0;
        side.blunders += here.verdict == MoveVerdict::blunder ? 1 : 0;
    }

    std::vector<int> for_white;
    std::vector<Color> movers;
    for (const AnalysedPosition& position : positions) {
        for_white.push_back(position.mover == white ? position.score : -position.score);
        movers.push_back(position.mover);
    }
    const std::array accuracies = game_accuracy(for_white, movers);
    for (const Color side : {white, black}) {
        analysed.sides[side].name = analysed.record.player(side).value_or("?");
        analysed.sides[side].accuracy = accuracies[side];
    }
}

/// Searches the games' positions on several threads.
class Analyst {
public:
    Analyst(const GameEntry& rules, const PlayerSpec& player, const AnalysisOptions& options)
        : rules_(rules), player_(player), options_(options), executor_(options.threads), agents_(executor_.workers()) {}

    /// The positions that keep all the threads busy for a while.
    [[nodiscard]] std::size_t batch_size() const { return 32 * positions_in_a_stretch * agents_.size(); }

    void analyse(std::span<AnalysedGame> games) {
        std::vector<std::pair<AnalysedGame*, std::size_t>> stretches;
        for (AnalysedGame& analysed : games) {
            for (std::size_t first = 0; first < analysed.positions.size(); first += positions_in_a_stretch)
                stretches.emplace_back(&analysed, first);
        }
        executor_.for_each(stretches.size(), [&](std::size_t index, int worker) {
            in_context("player " + quote(player_.name()), [&] {
                if (!agents_[worker]) agents_[worker] = new_agent();
                analyse_stretch(*agents_[worker], *stretches[index].first, stretches[index].second);
            });
        });
        for (AnalysedGame& analysed : games) {
            constexpr std::size_t long_game = 10;
            const auto scored =
                std::ranges::count_if(analysed.positions, [](const auto& one) { return one.score != no_score; });
            if (scored <= 1 && analysed.positions.size() > long_game)
                fail("player {} gives no scores for its moves", quote(player_.name()));
            judge_game(analysed);
        }
    }

private:
    [[nodiscard]] AnyAgent new_agent() const {
        AgentOptions agent{.stop = options_.limits.stop};
        if (const std::uint64_t nodes = options_.limits.nodes; nodes > 0)
            agent.hash_bytes = hash_bytes_for(nodes, agent.hash_bytes);
        return rules_.agent(player_, agent);
    }

    /// A caller in Python needs its interpreter's lock for each report, so quick searches must not make many.
    void count_position(bool ends_game) {
        constexpr double seconds_between_reports = 0.05;
        const std::scoped_lock alone(progress_mutex_);
        games_done_ += ends_game ? 1 : 0;
        ++positions_done_;
        if (!options_.on_progress || since_report_.seconds() < seconds_between_reports) return;
        since_report_ = {};
        options_.on_progress(games_done_, positions_done_);
    }

    void analyse_stretch(AnyAgent& agent, AnalysedGame& analysed, std::size_t first) {
        const std::size_t all = analysed.positions.size();
        const std::size_t end = std::min(first + positions_in_a_stretch, all);
        AnyGame game = analysed.game;
        agent.new_game(first);
        for (std::size_t ply = end; ply-- > first;) {
            while (std::cmp_greater(game->plies(), ply)) game->undo();
            analysed.positions[ply] =
                analyse_position(agent, game, ply + 1 == all, player_.is_outside_engine(), options_.limits);
            count_position(ply + 1 == all);
        }
    }

    const GameEntry& rules_;
    const PlayerSpec& player_;
    const AnalysisOptions& options_;
    ThreadExecutor executor_;
    std::vector<std::optional<AnyAgent>> agents_;
    std::mutex progress_mutex_;
    Stopwatch since_report_;
    std::uint64_t games_done_ = 0;
    std::uint64_t positions_done_ = 0;
};

/// The game with each move played one by one, so that a copy takes moves back without playing it again from its start.
AnyGame replayed(AnyGame game, const GameEntry& rules) {
    const std::vector<std::string> moves = game->moves();
    game = rules.start(game->start(), game->shuffled());
    for (const std::string& move : moves) game->play(move);
    return game;
}

}  // namespace

std::uint64_t Analysis::total(int SideAnalysis::* count) const {
    std::uint64_t sum = 0;
    for (const auto& sides : games) sum += sides[white].*count + sides[black].*count;
    return sum;
}

AnalysedGame analyse_game(const PlayerSpec& player, const AnyGame& game, const AnalysisOptions& options) {
    const GameEntry& rules = find_game(game->name());
    player.require_scores(game->name());
    AnalysedGame analysed{replayed(game, rules), {}, std::vector<AnalysedPosition>(game->plies() + 1)};
    Analyst(rules, player, options).analyse({&analysed, 1});
    return analysed;
}

Analysis analyse_games(const PlayerSpec& player, const AnalysisOptions& options) {
    RecordFiles files(options.games, options.notes);
    files.keep_remarks();
    files.stop_on(options.limits.stop);
    refuse_input_as_output(options.out, files.files());
    if (player.model()) refuse_input_as_output(options.out, {&player.model()->source, 1});
    if (!options.force) refuse_taken_name(options.out);
    const Compression compression = compression_for(options.out);
    StagedFile file(options.out);
    const GameEntry& rules = options.game ? find_game(*options.game) : game_of(files);
    player.require_scores(rules.about().name);
    rules.check_player(player);

    Analyst analyst(rules, player, options);
    Analysis analysis;
    std::vector<AnalysedGame> batch;
    std::size_t positions = 0;
    const auto finish_batch = [&] {
        analyst.analyse(batch);
        for (const AnalysedGame& analysed : batch) {
            file.stream() << compressed(analysed.annotated(rules.about().record_extension, player.name()), compression);
            analysis.games.push_back(analysed.sides);
        }
        batch.clear();
        positions = 0;
    };
    rules.read_games(files, [&](const AnyGame& game, const RawRecord& record) {
        batch.push_back({replayed(game, rules), record, std::vector<AnalysedPosition>(game->plies() + 1)});
        positions += batch.back().positions.size();
        if (positions >= analyst.batch_size()) finish_batch();
        return true;
    });
    finish_batch();
    if (analysis.games.empty()) fail("there is no game to analyse: {} were skipped", files.skipped());
    commit_output(file, options.out, options.force);
    analysis.skipped = files.skipped();
    return analysis;
}

}  // namespace chessrl
