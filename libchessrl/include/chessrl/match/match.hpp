#pragma once

#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/games/detail/record.hpp>
#include <chessrl/match/detail/openings.hpp>
#include <chessrl/match/detail/referee.hpp>
#include <chessrl/match/detail/sprt.hpp>

#include <mutex>

namespace chessrl {

/// A finished game of a match.
struct MatchGame {
    /// From 0. Games 2n and 2n + 1 are a pair, and the first player is White in the first.
    int index = 0;
    Verdict verdict{};
    /// A message for the user if a player forfeited.
    std::string warning{};
    /// PGN or PDN.
    std::string record{};
    /// A hash of all its positions.
    std::uint64_t fingerprint = 0;
    /// Whether it comes from a journal, and was played before the match was resumed.
    bool is_resumed = false;
};

class MatchJournal;

struct MatchOptions {
    static constexpr std::uint64_t default_nodes = 5000;
    static constexpr int max_pairs = 10'000'000;

    int pairs = 50;
    /// For each move. With no limit and no time control, a move gets `default_nodes`.
    Limits limits{};
    std::optional<TimeControl> time_control{};
    /// Positions to start from, in an order that the seed picks. Without them, openings are random and balanced.
    std::filesystem::path openings{};
    /// Use `RandomStarts`.
    bool random_starts = false;
    bool chess960 = false;
    std::uint64_t seed = 1;
    /// Games played at once; 0 for one on each core.
    int threads = 0;
    /// Called for each game that counts, in order, one at a time, with the result of the pairs so far.
    std::function<void(const MatchGame&, const MatchResult&)> on_game{};
    std::function<void(const std::string&)> on_warning{};
    /// Ends the match at the first pair that gives this test a verdict. `pairs` is then the most that are played.
    std::optional<Sprt> sprt{};
    /// Ranks that share the pairs. Each calls `match` alike and gets the result, and only rank 0 hears of the games.
    Cluster* cluster = nullptr;
    /// Within a second of this flag being set, `match` throws `Interrupted`. `on_game` has then had the result so far.
    const std::atomic<bool>* stop = nullptr;

    /// For the first player and the second: what takes the place of `limits` and `time_control`, if anything.
    std::array<std::optional<Allowance>, 2> own_allowances{};
    Adjudication adjudication{};
    /// The milliseconds by which a move may overrun its clock.
    int time_margin = 0;
    /// Records get each move's score, depth and time, and the tags of `add_game_tags`. Their bytes then no longer
    /// repeat.
    bool annotate = false;
    /// If set, it keeps the `openings` for the next match.
    std::shared_ptr<BookCache> book_cache{};
    /// For each of the library's searches.
    std::size_t hash_bytes = AgentOptions().hash_bytes;
    /// If set, it gets each pair as that ends, and the pairs that it has are not played again. Only rank 0 needs it.
    std::shared_ptr<MatchJournal> journal{};
};

template <Game G>
struct FinishedGame {
    int index;
    const GameState<G>& game;
    int opening_plies;
};

/// Sees each game on the thread that played it, and may add to its record's header.
template <Game G>
using GameAnalysis = std::function<void(const FinishedGame<G>&, RecordHeader&)>;

namespace detail {

using GamePair = std::array<MatchGame, 2>;

/// Plays the pairs on threads and ranks, and adds them up in order.
MatchResult run_pairs(const MatchOptions& options, std::size_t book_size, Executor& executor,
                      const std::function<GamePair(int pair, int worker)>& play);

/// The terms of the games in which the first player is White, after a check of the options.
GameTerms match_terms(const MatchOptions& options);

/// The comments of a record: "book" for the opening's moves, and then the notes.
std::vector<std::string> move_comments(int opening_plies, std::span<const MoveNote> notes);

}  // namespace detail

/// Plays each opening twice with the colours swapped. Under a node or depth limit, the same seed gives the same games
/// on any number of threads. A pair that repeats an earlier one move for move is not counted, and the match ends
/// early once its openings bring nothing but repeats.
template <Game G>
MatchResult match(const Player<G>& first, const Player<G>& second, const MatchOptions& options = {},
                  const GameAnalysis<G>& analyse = {}) {
    enum Stream : std::uint8_t { book_order, opening, agent_seeds };
    check_shuffled_starts<G>(options.chess960);
    std::array terms{detail::match_terms(options), detail::match_terms(options)};
    std::ranges::reverse(terms[1].allowances);
    std::vector<typename G::Position> book;
    if (!options.openings.empty()) {
        const auto cache = options.book_cache ? options.book_cache : std::make_shared<BookCache>();
        // Twice the pairs leaves room for positions that the book has more than once.
        const std::size_t most = std::max(BookOptions::usual_part, std::size_t{2} * options.pairs);
        book = cache->positions<G>(
            options.openings, {.shuffled = options.chess960, .most = most, .seed = options.seed, .stop = options.stop});
    }
    Random(options.seed, {book_order}).shuffle(std::span(book));
    if (options.cluster != nullptr) {
        std::string matter = fmt::format("{} {} {}", G::name, first.name, second.name);
        for (const auto& position : book) matter += G::format_position(position);
        options.cluster->expect_same("players or openings", matter);
    }
    if (options.on_warning && leads(options.cluster) && !book.empty() && std::ssize(book) < options.pairs) {
        options.on_warning(
            fmt::format("the book has {} different openings for {} pairs, so the result holds only for those",
                        book.size(), options.pairs));
    }

    ThreadExecutor executor(threads_in(options.cluster, options.threads));
    const std::array players{&first, &second};
    std::vector<std::array<std::unique_ptr<Agent<G>>, 2>> agents(executor.workers());
    RandomStarts<G> random_starts(Random(options.seed, {opening}), options.chess960);
    return detail::run_pairs(options, book.size(), executor, [&](int pair, int worker) {
        auto& own = agents[worker];
        for (const int side : {0, 1}) {
            if (!own[side])
                own[side] = players[side]->make_agent({.hash_bytes = options.hash_bytes, .stop = options.stop});
        }
        const auto key = static_cast<std::uint64_t>(pair);
        GameState<G> start;
        if (options.random_starts) {
            start = random_starts.of_pair(key);
        } else if (book.empty()) {
            start = balanced_opening<G>(Random(options.seed, {opening, key}), options.chess960);
        } else {
            start.reset(book[key % book.size()]);
        }

        detail::GamePair games;
        for (const int leg : {0, 1}) {
            GameState<G> game = start;
            MatchGame& played = games[leg];
            played.index = 2 * pair + leg;
            std::vector<MoveNote> notes;
            played.verdict =
                referee<G>(game, {own[leg].get(), own[1 - leg].get()}, terms[leg],
                           Random(options.seed, {agent_seeds, 2 * key + leg}), options.annotate ? &notes : nullptr);
            played.fingerprint = G::hash(game.position());
            for (const std::uint64_t hash : game.earlier()) played.fingerprint = mix64(played.fingerprint) + hash;
            RecordHeader header{"chessrl match", std::to_string(played.index + 1), players[leg]->name,
                                players[1 - leg]->name, played.verdict.outcome};
            if (analyse) analyse({played.index, game, start.plies()}, header);
            if (options.annotate) add_game_tags(header, terms[leg], played.verdict);
            if (options.on_game || options.journal || options.cluster != nullptr)
                played.record =
                    format_record(game, header, detail::move_comments(options.annotate ? start.plies() : 0, notes));
            if (!played.verdict.complaint.empty()) {
                const bool loses = header.outcome.result != Result::draw;
                played.warning =
                    fmt::format("game {}: {} {}, {}", header.round,
                                quote(played.verdict.culprit == white ? header.white : header.black),
                                played.verdict.complaint, loses ? "and loses" : "but its opponent cannot win");
            }
        }
        return games;
    });
}

#define CHESSRL_DECLARE(G)                                                                        \
    extern template MatchResult match<G>(const Player<G>&, const Player<G>&, const MatchOptions&, \
                                         const GameAnalysis<G>&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
