#pragma once

#include <chessrl/games/detail/record_reader.hpp>
#include <chessrl/match/detail/comparison.hpp>
#include <chessrl/match/match.hpp>

namespace chessrl {

struct CompareOptions {
    int pairs = 128;
    /// For players that search. With no limit, a move gets `MatchOptions::default_nodes`.
    Limits limits{};
    bool chess960 = false;
    std::uint64_t seed = 1;
    int threads = 0;
    /// How many comparisons the adjusted intervals allow for; 0 for one for each opponent.
    int comparisons = 0;
    /// Called with each game's record, in order. Together they are the log that `replay_comparison` reads.
    std::function<void(const std::string&)> on_record{};
    std::function<void(const std::string&)> on_warning{};
};

namespace detail {

/// Counts one side's moves and promotions after the opening.
template <Game G>
void count_moves(const GameState<G>& game, ComparedGame& counted) {
    auto position = game.start();
    for (int ply = 0; const auto move : game.moves()) {
        if (ply++ >= counted.opening_plies && G::side_to_move(position) == counted.color) {
            ++counted.moves;
            counted.promotions += G::is_promotion(position, move) ? 1 : 0;
        }
        position = G::play(position, move);
    }
}

/// Asks both players for their best moves wherever the subject had a choice.
template <Game G>
void count_disagreements(const GameState<G>& game, std::array<Agent<G>*, 2> judges, const Limits& limits,
                         ComparedGame& counted) {
    for (Agent<G>* judge : judges) judge->new_game(0);
    GameState<G> replayed(game.start());
    for (const auto move : game.moves()) {
        if (replayed.plies() >= counted.opening_plies && replayed.side_to_move() == counted.color &&
            replayed.legal_moves().size() > 1) {
            const auto first = judges[0]->best_moves({replayed, limits});
            ++counted.decisions;
            counted.disagreements +=
                std::ranges::is_permutation(first, judges[1]->best_moves({replayed, limits})) ? 0 : 1;
        }
        replayed.play(move);
    }
}

}  // namespace detail

/// Plays two players against the same opponents, from the same starts and with the same seeds, and says how they
/// differ. Each pair has one of the `RandomStarts`, and is played with both colours.
template <Game G>
Comparison compare(const Player<G>& a, const Player<G>& b, const std::vector<Player<G>>& opponents,
                   const CompareOptions& options = {}) {
    if (opponents.empty()) fail("a comparison needs an opponent");
    const std::array subjects{&a, &b};
    const int comparisons = options.comparisons > 0 ? options.comparisons : static_cast<int>(opponents.size());
    ComparisonTally tally({options.pairs, static_cast<int>(opponents.size()), comparisons, options.seed});
    MatchOptions match_options{.pairs = options.pairs,
                               .limits = options.limits,
                               .random_starts = true,
                               .chess960 = options.chess960,
                               .seed = options.seed,
                               .threads = options.threads,
                               .on_warning = options.on_warning};
    const Limits limits = detail::match_terms(match_options).allowances[0].limits;

    for (int opponent = 0; opponent < std::ssize(opponents); ++opponent) {
        for (const int subject : {0, 1}) {
            std::vector<ComparedGame> games(2 * options.pairs);
            match_options.on_game = [&](const MatchGame& game, const MatchResult&) {
                tally.add(games[game.index], subjects[subject]->name, opponents[opponent].name);
                if (options.on_record) options.on_record(game.record);
            };
            const MatchResult played_all = match<G>(
                *subjects[subject], opponents[opponent], match_options,
                [&](const FinishedGame<G>& played, RecordHeader& header) {
                    ComparedGame& counted = games[played.index] = {subject,
                                                                   opponent,
                                                                   played.index / 2,
                                                                   played.index % 2 == 0 ? white : black,
                                                                   played.opening_plies,
                                                                   header.outcome};
                    detail::count_moves(played.game, counted);
                    const AgentOptions small{.hash_bytes = 1 << 20};
                    try {
                        detail::count_disagreements<G>(
                            played.game, {a.make_agent(small).get(), b.make_agent(small).get()}, limits, counted);
                    } catch (const Forfeit&) {  // NOLINT(bugprone-empty-catch): the rest of this game goes uncounted
                    }
                    header.event = "chessrl compare";
                    header.more = tally.tags(counted);
                });
            if (played_all.repeats > 0) fail("{} has too few different starts for {} pairs", G::name, options.pairs);
        }
    }
    return tally.result();
}

/// Replays a comparison's log by the rules, and works out its results again. Throws if a game is illegal, missing or
/// repeated, or does not end as its record says. The counts of differing best moves are taken from the tags.
template <Game G>
Comparison replay_comparison(std::istream& log) {
    std::optional<ComparisonTally> tally;
    const auto refuse = [](std::size_t line, const std::string& cause) { fail("line {}: {}", line, cause); };
    const auto add = [&](const GameState<G>& game, const RawRecord& record) {
        if (!tally) tally.emplace(ComparisonTally::plan_of(record));
        ComparedGame counted = tally->game_of(record);
        const Outcome by_rules = game.outcome();
        if (counted.outcome.reason == "cutoff") {
            if (by_rules.over() || game.plies() - counted.opening_plies != G::ply_limit ||
                record.result != Result::draw)
                fail("the game was not cut off");
        } else if (counted.outcome.reason != "forfeit" && (!by_rules.over() || by_rules.result != record.result)) {
            fail("the record says {}, and the moves give {}", result_token(record.result),
                 result_token(by_rules.result));
        }
        detail::count_moves(game, counted);
        const std::array names{record.player(white).value_or("?"), record.player(black).value_or("?")};
        tally->add(counted, names[counted.color], names[!counted.color]);
    };
    read_records<G>(log, {[&](const GameState<G>& game, const RawRecord& record) {
                              in_context(fmt::format("line {}", record.line), [&] { add(game, record); });
                          },
                          refuse, refuse});
    if (!tally) fail("the log holds no game");
    return tally->result();
}

}  // namespace chessrl
