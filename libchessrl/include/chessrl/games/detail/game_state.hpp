#pragma once

#include <chessrl/games/game.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace chessrl {

/// The outcome of a position that follows the positions whose hashes are in `earlier`.
template <Game G>
CHESSRL_INLINE Outcome outcome_of(const typename G::Position& position, std::span<const std::uint64_t> earlier,
                                  bool has_moves) {
    if (!has_moves) return G::outcome_without_moves(position);
    if (const char* rule = G::rule_draw(position)) return {Result::draw, rule};
    const std::size_t reach = std::min<std::size_t>(G::reversible_plies(position), earlier.size());
    int occurrences = 1;
    for (std::size_t back = 4; back <= reach; back += 2) {
        occurrences += earlier[earlier.size() - back] == G::hash(position) ? 1 : 0;
    }
    return occurrences >= 3 ? Outcome{Result::draw, "threefold"} : Outcome{};
}

/// A game in progress: where it started, the moves so far, and the hashes that repetition needs.
template <Game G>
class GameState {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;

    explicit GameState(const Position& start = G::start()) : start_(start), position_(start) {}

    /// Starts again, keeping the memory.
    void reset(const Position& start) {
        start_ = position_ = start;
        moves_.clear();
        earlier_.clear();
    }

    /// `move` must be legal.
    CHESSRL_INLINE void play(Move move) {
        earlier_.push_back(G::hash(position_));
        moves_.push_back(move);
        if constexpr (std::is_trivially_copyable_v<Position>) {
            // It is built in place, since copying a position whose bytes were just changed stalls the processor.
            const Position before = position_;
            new (&position_) Position(G::play(before, move));
        } else {
            position_ = G::play(position_, move);
        }
    }

    /// Plays a move in any notation that the game reads. Throws if it is not legal.
    void play(std::string_view text) { play(G::parse_move(position_, text)); }

    /// Takes back the last move at once. `before` must be the position that it was played in.
    void undo(const Position& before) {
        position_ = before;
        moves_.pop_back();
        earlier_.pop_back();
    }
    /// Takes back the last `plies` moves, or all there are.
    void take_back(std::size_t plies) {
        std::vector<Move> kept(moves_.begin(), moves_.end() - std::min(plies, moves_.size()));
        reset(start_);
        for (const Move move : kept) play(move);
    }

    [[nodiscard]] const Position& start() const { return start_; }
    [[nodiscard]] const Position& position() const { return position_; }
    [[nodiscard]] Color side_to_move() const { return G::side_to_move(position_); }
    [[nodiscard]] std::span<const Move> moves() const { return moves_; }
    [[nodiscard]] int plies() const { return static_cast<int>(moves_.size()); }
    /// The hashes of the positions before this one, oldest first.
    [[nodiscard]] std::span<const std::uint64_t> earlier() const { return earlier_; }

    [[nodiscard]] typename G::MoveList legal_moves() const {
        typename G::MoveList moves;
        G::legal_moves(position_, moves);
        return moves;
    }

    [[nodiscard]] Outcome outcome() const { return outcome_of<G>(position_, earlier_, G::count_moves(position_) > 0); }

private:
    Position start_;
    Position position_;
    std::vector<Move> moves_;
    std::vector<std::uint64_t> earlier_;
};

namespace detail {
template <Game G>
std::vector<std::string> line_texts(typename G::Position position, std::span<const typename G::Move> line, auto text) {
    std::vector<std::string> texts;
    for (const auto move : line) {
        texts.push_back(text(position, move));
        position = G::play(position, move);
    }
    return texts;
}
}  // namespace detail

/// A line of legal moves as `format_move` writes them, and as a game record does.
template <Game G>
std::vector<std::string> format_line(const typename G::Position& position, std::span<const typename G::Move> line) {
    return detail::line_texts<G>(position, line, G::format_move);
}
template <Game G>
std::vector<std::string> record_line(const typename G::Position& position, std::span<const typename G::Move> line) {
    return detail::line_texts<G>(position, line, [](const auto& at, auto move) { return G::record_move(at, move); });
}

/// The usual start position, or with `shuffled` a random one of the game's other starts.
template <Game G>
typename G::Position start_position(bool shuffled, Random& random) {
    if constexpr (G::has_shuffled_starts) {
        if (shuffled) return G::shuffled_start(random);
    }
    return G::start();
}

/// Reads a position, with `shuffled` as one that comes from a shuffled start.
template <Game G>
typename G::Position parse_position(std::string_view text, bool shuffled) {
    if constexpr (G::has_shuffled_starts) {
        if (shuffled) return G::parse_shuffled_position(text);
    }
    return G::parse_position(text);
}

/// Plays random moves until the game has `plies` or is over. Every random opening is made this way.
template <Game G>
void play_random_plies(GameState<G>& game, int plies, Random& random) {
    while (game.plies() < plies && !game.outcome().over()) game.play(*G::random_move(game.position(), random));
}

/// Sets `game` to `plies` random moves from a start position. False if it is over by then.
template <Game G>
bool try_random_opening(GameState<G>& game, int plies, bool shuffled, Random& random) {
    game.reset(start_position<G>(shuffled, random));
    play_random_plies(game, plies, random);
    return game.plies() == 0 || !game.outcome().over();
}

/// Tries until the game is not over. A game that seldom lasts so long gets fewer plies.
template <Game G>
void play_random_opening(GameState<G>& game, int plies, bool shuffled, Random& random) {
    constexpr int tries_per_length = 1000;
    for (int tries = 0; !try_random_opening(game, plies - tries / tries_per_length, shuffled, random);) ++tries;
}

}  // namespace chessrl
