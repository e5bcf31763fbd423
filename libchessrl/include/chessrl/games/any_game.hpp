#pragma once

#include <chessrl/games/catalog.hpp>
#include <chessrl/games/game_state.hpp>

#include <variant>

// The library's games for callers that name one at run time, as the C and Python bindings do.
namespace chessrl {

namespace detail {
template <template <class> class Of, class Nothing, class... Games>
using VariantOf = std::variant<Of<Games>...>;
}

#define CHESSRL_LIST(G) , G
/// An `Of<G>` for one of the library's games.
template <template <class> class Of>
using PerGame = detail::VariantOf<Of, void CHESSRL_FOR_EACH_GAME(CHESSRL_LIST)>;
#undef CHESSRL_LIST

/// A move as one of `squares`^2 actions: from * squares + to, as the viewer sees them. Some moves share one.
template <Game G>
int action_of(typename G::Move move, Color viewer) {
    return G::view(viewer, G::from(move)) * G::squares + G::view(viewer, G::to(move));
}

/// A game in progress, with its positions and moves as text.
class AnyGame {
public:
    /// From the usual start, unless a position is given.
    explicit AnyGame(std::string_view game, std::optional<std::string_view> position = {}, bool shuffled = false);
    template <Game G>
    explicit AnyGame(const GameState<G>& game) : played_(Played<G>{GameState<G>(game.start()), {}}) {
        for (const auto move : game.moves()) std::get<Played<G>>(played_).play(move);
    }

    /// Calls `f` with the `GameState`.
    template <class F>
    decltype(auto) visit(F&& f) const {
        return std::visit([&](const auto& played) -> decltype(auto) { return f(played.state); }, played_);
    }
    /// Throws if it is another game.
    template <Game G>
    [[nodiscard]] const GameState<G>& as() const {
        const auto* played = std::get_if<Played<G>>(&played_);
        if (played == nullptr) fail("the board is one of {}, not of {}", name(), G::name);
        return played->state;
    }

    /// Reads any notation that the game does. Throws if the move is not legal.
    void play(std::string_view move);
    /// Takes back the last move and returns it. Throws if there is none.
    std::string undo();

    [[nodiscard]] std::string_view name() const;
    /// Whether it is written as coming from a shuffled start, as in Chess960.
    [[nodiscard]] bool shuffled() const;
    [[nodiscard]] std::string start() const;
    [[nodiscard]] std::string position() const;
    [[nodiscard]] std::vector<std::string> moves() const;
    [[nodiscard]] std::vector<std::string> legal_moves() const;
    /// The `action_of` each of those.
    [[nodiscard]] std::vector<int> legal_actions(Color viewer) const;
    /// A legal move as a game record shows it, as in SAN.
    [[nodiscard]] std::string record_move(std::string_view move) const;
    [[nodiscard]] Color side_to_move() const;
    [[nodiscard]] Outcome outcome() const;
    [[nodiscard]] std::uint64_t hash() const;
    [[nodiscard]] std::vector<Placed> pieces() const;
    /// Where one of the game's squares lies on an 8 x 8 board.
    [[nodiscard]] int cell(int square) const;
    [[nodiscard]] std::string diagram() const;
    /// PGN or PDN.
    [[nodiscard]] std::string record() const;

private:
    template <Game G>
    struct Played {
        void play(typename G::Move move) {
            before.push_back(state.position());
            state.play(move);
        }

        GameState<G> state;
        std::vector<typename G::Position> before;
    };

    PerGame<Played> played_;
};

template <Game G>
struct Positions {
    std::vector<typename G::Position> list;
};

/// Positions of one game, without their histories.
class AnyPositions {
public:
    /// With room for `expected` of them.
    explicit AnyPositions(std::string_view game, std::size_t expected = 0);

    /// Throws if it is another game.
    void add(const AnyGame& game);
    [[nodiscard]] std::size_t size() const;

    /// These throw if they are of another game.
    template <Game G>
    [[nodiscard]] std::vector<typename G::Position>& of() {
        expect(G::name);
        return std::get<Positions<G>>(positions_).list;
    }
    template <Game G>
    [[nodiscard]] std::span<const typename G::Position> of() const {
        expect(G::name);
        return std::get<Positions<G>>(positions_).list;
    }

private:
    void expect(std::string_view game) const;

    PerGame<Positions> positions_;
};

}  // namespace chessrl
