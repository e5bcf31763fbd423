#pragma once

#include <chessrl/data/detail/books.hpp>
#include <chessrl/learn/jobs/detail/scorer.hpp>
#include <chessrl/match/match.hpp>

namespace chessrl {

/// A `Book` of any game.
struct AnyBook {
    std::size_t size = 0;
    bool is_in_parts = false;
    std::string fingerprint;
    std::function<AnyGame(std::uint64_t)> opening;
};

/// What two games from one start gave, with the colours swapped.
struct PairTotals {
    /// The first engine's wins less its losses.
    int lead = 0;
    int forfeits = 0;
    int plies = 0;
};

/// The catalog's part for the jobs that are no learners: generating data, scoring it again, and tuning.
struct JobGames {
    AnyBook (*open_book)(const std::filesystem::path& path, Random order, const BookOptions& options);
    AnyGame (*balanced_start)(Random random, bool shuffled);
    PairTotals (*play_pair)(const AnyGame& start, const std::array<UciPlayer, 2>& engines, const GameTerms& terms,
                            Random& random);
    ScorerFactory (*scorers)(const PlayerSpec& player);

    template <Game G>
    static JobGames of() {
        return {open_book_of<G>,
                [](Random random, bool shuffled) { return AnyGame(balanced_opening<G>(random, shuffled)); },
                play_pair_of<G>, scorers_of<G>};
    }

private:
    template <Game G>
    static AnyBook open_book_of(const std::filesystem::path& path, Random order, const BookOptions& options) {
        check_shuffled_starts<G>(options.shuffled);
        const auto book = std::make_shared<const Book<G>>(path, order, options);
        return {book->size(), book->is_in_parts(), book->fingerprint(),
                [book](std::uint64_t number) { return AnyGame(GameState<G>((*book)[number])); }};
    }

    template <Game G>
    static PairTotals play_pair_of(const AnyGame& start, const std::array<UciPlayer, 2>& engines,
                                   const GameTerms& terms, Random& random) {
        const AgentOptions options{.stop = terms.allowances[0].limits.stop};
        const std::array agents{Player<G>(engines[0]).make_agent(options), Player<G>(engines[1]).make_agent(options)};
        PairTotals played;
        for (const Color color : {white, black}) {
            GameState<G> game = start.as<G>();
            const Verdict verdict =
                referee<G>(game, {agents[color].get(), agents[!color].get()}, terms, Random(random.next()));
            played.lead += reward(verdict.outcome.result, color);
            played.forfeits += verdict.complaint.empty() ? 0 : 1;
            played.plies += game.plies() - start->plies();
        }
        return played;
    }

    template <Game G>
    static ScorerFactory scorers_of(const PlayerSpec& player) {
        return [agents = player.player<G>().make_agent, is_outside = player.is_outside_engine()](
                   const AgentOptions& options) { return std::make_unique<ScorerOf<G>>(agents(options), is_outside); };
    }
};

extern template std::deque<JobGames>& detail::game_parts<JobGames>();

}  // namespace chessrl
