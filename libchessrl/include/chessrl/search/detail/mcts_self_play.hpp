#pragma once

#include <chessrl/search/detail/mcts_search.hpp>

#include <atomic>

namespace chessrl {

struct SelfPlayOptions {
    MctsOptions search{};
    int simulations = 32;
    /// Only this share of the moves gets all the simulations and gives a policy target. The others get
    /// `cheap_simulations`, as in KataGo's playout cap randomisation (Wu).
    double full_share = 1;
    int cheap_simulations = 8;
    /// A game starts with from 0 to this many random plies.
    int opening_plies = 0;
    /// The search's temperature holds for this many searched plies, and is zero after them.
    int temperature_plies = 30;
    /// A game ends without a result after this many searched plies.
    int ply_cap = 400;
    bool chess960 = false;
};

/// A game of self-play, finished or under way, as plain numbers that do not depend on its rules.
struct SearchedGame {
    struct Turn {
        /// Among the legal moves.
        std::uint16_t choice;
        /// How many of `policies` are this turn's: one for each legal move, or none after a cheap search.
        std::uint16_t policy_size;
        /// What the search expected, for the mover.
        float value;
    };

    /// All its randomness follows from this, the opening included.
    std::uint64_t seed = 0;
    std::vector<Turn> turns{};
    std::vector<float> policies{};
    /// For the side that moved last. None while the game is under way, or if it reached the ply cap.
    std::optional<int> last_reward{};
};

struct SelfPlayTotals {
    std::uint64_t moves = 0;
    /// Those of the moves that were made.
    std::uint64_t simulations = 0;
    /// Positions that went through the network, and the batches that they were in.
    std::uint64_t evaluations = 0;
    std::uint64_t batches = 0;

    SelfPlayTotals& operator+=(const SelfPlayTotals& other) {
        return *this = {moves + other.moves, simulations + other.simulations, evaluations + other.evaluations,
                        batches + other.batches};
    }
};

namespace detail {
enum SelfPlayStream : std::uint8_t { opening_stream, move_stream, next_game_stream };
}

/// Plays a game's opening and its turns, and calls `visit(game, turn)` before each turn. Throws if a turn does not fit
/// the rules.
template <Game G>
GameState<G> replay_searched_game(const SearchedGame& searched, const SelfPlayOptions& options, auto visit) {
    Random random(searched.seed, {detail::opening_stream});
    GameState<G> game;
    play_random_opening(game, static_cast<int>(random.below(options.opening_plies + 1U)), options.chess960, random);
    for (const SearchedGame::Turn& turn : searched.turns) {
        const auto moves = game.legal_moves();
        if (turn.choice >= moves.size() || (turn.policy_size != 0 && turn.policy_size != moves.size()))
            fail("a stored game of self-play does not follow the rules");
        visit(game, turn);
        game.play(moves[turn.choice]);
    }
    return game;
}

/// Many games of self-play on one thread. Each adds one leaf to every batch of the network, and a game that ends is
/// followed by another at once, so the batches stay full at any number of simulations.
template <Game G>
class MctsSelfPlay {
public:
    using OnGame = std::function<void(const SearchedGame&, const GameState<G>&)>;

    explicit MctsSelfPlay(SelfPlayOptions options) : options_(std::move(options)) {
        check_shuffled_starts<G>(options_.chess960);
    }

    /// Goes on with the games until they have made `moves` moves in all, and hands over each one that ends. The result
    /// depends only on the arguments. Throws `Interrupted` soon after `stop` is set.
    SelfPlayTotals play(Predictor<G>& predictor, std::span<SearchedGame> games, std::uint64_t moves,
                        const OnGame& on_game, const std::atomic<bool>* stop = nullptr);

private:
    struct Table {
        explicit Table(const MctsOptions& options) : search(options) {}

        MctsSearch<G> search;
        GameState<G> game;
        bool is_full_search = true;
    };

    /// Sets the table to where the game stands, with no tree.
    void set_up(Table& table, const SearchedGame& searched) const {
        table.game = replay_searched_game<G>(searched, options_, [](const auto&...) {});
        if (table.game.outcome().over()) fail("a game of self-play that should be under way is over");
        table.search.forget();
    }

    void start_search(Table& table, const SearchedGame& searched) const {
        Random random(searched.seed, {detail::move_stream, searched.turns.size()});
        const auto moves = table.game.legal_moves();
        table.is_full_search = random.uniform() < options_.full_share;
        int simulations = table.is_full_search ? options_.simulations : options_.cheap_simulations;
        if (moves.size() == 1) simulations = std::min(simulations, 2);  // there is only a value to find
        table.search.start(table.game, moves, simulations, random);
    }

    /// Plays the move that the search has found, and starts the next search.
    void finish_move(Table& table, SearchedGame& searched, const OnGame& on_game) const {
        const bool is_early = std::ssize(searched.turns) < options_.temperature_plies;
        const MctsResult& result = table.search.result(is_early ? options_.search.temperature : 0);
        const std::size_t policy_size = table.is_full_search ? result.policy.size() : 0;
        searched.turns.push_back(
            {static_cast<std::uint16_t>(result.choice), static_cast<std::uint16_t>(policy_size), result.value});
        searched.policies.insert(searched.policies.end(), result.policy.begin(), result.policy.begin() + policy_size);

        const Color mover = table.game.side_to_move();
        table.game.play(table.game.legal_moves()[result.choice]);
        table.search.advance(static_cast<std::uint32_t>(result.choice));
        const Outcome outcome = table.game.outcome();
        if (outcome.over() || std::ssize(searched.turns) >= std::min(options_.ply_cap, G::ply_limit)) {
            if (outcome.over()) searched.last_reward = reward(outcome.result, mover);
            on_game(searched, table.game);
            searched = {Random(searched.seed, {detail::next_game_stream}).next()};
            set_up(table, searched);
        }
        start_search(table, searched);
    }

    SelfPlayOptions options_;
    std::vector<Table> tables_;
    EvaluationCache cache_;
};

template <Game G>
SelfPlayTotals MctsSelfPlay<G>::play(Predictor<G>& predictor, std::span<SearchedGame> games, std::uint64_t moves,
                                     const OnGame& on_game, const std::atomic<bool>* stop) {
    if (games.empty()) fail("self-play needs a game");
    while (tables_.size() < games.size()) tables_.emplace_back(options_.search);
    cache_.clear();
    for (std::size_t i = 0; i < games.size(); ++i) {
        set_up(tables_[i], games[i]);
        start_search(tables_[i], games[i]);
    }

    SelfPlayTotals totals;
    std::vector<Table*> asking;
    while (totals.moves < moves) {
        if (stop != nullptr && *stop) throw Interrupted{};
        asking.clear();
        for (std::size_t i = 0; i < games.size(); ++i) {
            // The cache and the rules may settle whole searches, so a table goes on until it needs the network.
            Table& table = tables_[i];
            while (totals.moves < moves) {
                if (table.search.ask(predictor, cache_, 1) > 0) {
                    asking.push_back(&table);
                    break;
                }
                totals.simulations += table.search.simulations();
                ++totals.moves;
                finish_move(table, games[i], on_game);
            }
        }
        if (asking.empty()) break;
        const auto& answers = predictor.run();
        for (std::size_t row = 0; row < asking.size(); ++row) asking[row]->search.receive(answers, row, cache_);
        totals.evaluations += asking.size();
        ++totals.batches;
    }
    return totals;
}

#define CHESSRL_DECLARE(G) extern template class MctsSelfPlay<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
