#pragma once

#include <chessrl/games/detail/action_space.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/games/detail/game_state.hpp>
#include <chessrl/games/detail/record.hpp>
#include <chessrl/games/detail/tactics.hpp>

#include <memory>
#include <variant>

// Games for callers that name one at run time, as the command line and the bindings do.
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

/// A game in progress, of any rules, with its positions and moves as text. `AnyGame` holds one by value.
class GameInProgress {
public:
    virtual ~GameInProgress() = default;
    [[nodiscard]] virtual std::unique_ptr<GameInProgress> clone() const = 0;

    /// Reads any notation that the game does. Throws if the move is not legal.
    virtual void play(std::string_view move) = 0;
    /// Takes back the last move and returns it. Throws if there is none.
    virtual std::string undo() = 0;

    [[nodiscard]] virtual std::string_view name() const = 0;
    /// Whether it is written as coming from a shuffled start, as in Chess960.
    [[nodiscard]] virtual bool shuffled() const = 0;
    [[nodiscard]] virtual std::string start() const = 0;
    /// The plies that came before the start, by its move number and its side to move.
    [[nodiscard]] virtual int plies_before_start() const = 0;
    [[nodiscard]] virtual std::string position() const = 0;
    [[nodiscard]] virtual int plies() const = 0;
    [[nodiscard]] virtual std::vector<std::string> moves() const = 0;
    /// The same moves as a game record shows them, as in SAN.
    [[nodiscard]] virtual std::vector<std::string> record_moves() const = 0;

    [[nodiscard]] virtual std::vector<std::string> legal_moves() const = 0;
    /// The action of each of those.
    [[nodiscard]] virtual std::vector<int> legal_actions(ActionSpace space, Color viewer) const = 0;
    /// The cells of the two squares of each of those. Both are `off_board` for a pass.
    [[nodiscard]] virtual std::vector<std::array<int, 2>> legal_cells() const = 0;
    /// For each of those: its two squares, and then those of the other side's pieces that it removes.
    [[nodiscard]] virtual std::vector<std::vector<int>> legal_squares() const = 0;
    /// Where a move can be written along several paths, as a capture in draughts can, all those of the legal moves.
    [[nodiscard]] virtual std::optional<std::vector<std::string>> legal_paths() const = 0;
    /// A legal move in any notation as `legal_moves` writes it, and as a game record shows it.
    [[nodiscard]] virtual std::string usual_move(std::string_view move) const = 0;
    [[nodiscard]] virtual std::string record_move(std::string_view move) const = 0;

    [[nodiscard]] virtual Color side_to_move() const = 0;
    /// Whether the mover is in check, must capture, or faces some other threat that the game knows of.
    [[nodiscard]] virtual bool must_respond() const = 0;
    [[nodiscard]] virtual Outcome outcome() const = 0;
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
    [[nodiscard]] virtual std::vector<Placed> pieces() const = 0;
    /// Where one of the game's squares lies, as `GameDefaults::cell` gives it.
    [[nodiscard]] virtual int cell(int square) const = 0;
    [[nodiscard]] virtual std::string diagram(Color bottom) const = 0;
    /// PGN or PDN.
    [[nodiscard]] virtual std::string record(const RecordHeader& header) const = 0;
};

template <Game G>
class GameInProgressOf final : public GameInProgress {
public:
    explicit GameInProgressOf(GameState<G> game) : game_(std::move(game)) {}

    [[nodiscard]] const GameState<G>& state() const { return game_; }
    [[nodiscard]] std::unique_ptr<GameInProgress> clone() const override {
        return std::make_unique<GameInProgressOf>(*this);
    }

    void play(std::string_view text) override {
        const auto move = G::parse_move(game_.position(), text);
        before_.push_back(game_.position());
        game_.play(move);
    }
    std::string undo() override {
        if (game_.plies() == 0) fail("there is no move to take back");
        const auto move = game_.moves().back();
        if (before_.empty()) {
            game_.take_back(1);
        } else {
            game_.undo(before_.back());
            before_.pop_back();
        }
        return G::format_move(game_.position(), move);
    }

    [[nodiscard]] std::string_view name() const override { return G::name; }
    [[nodiscard]] bool shuffled() const override { return G::variant_tag(game_.start()) != G::variant_tag(G::start()); }
    [[nodiscard]] std::string start() const override { return G::format_position(game_.start()); }
    [[nodiscard]] int plies_before_start() const override {
        return 2 * (G::move_number(game_.start()) - 1) + (G::side_to_move(game_.start()) == white ? 0 : 1);
    }
    [[nodiscard]] std::string position() const override { return G::format_position(game_.position()); }
    [[nodiscard]] int plies() const override { return game_.plies(); }
    [[nodiscard]] std::vector<std::string> moves() const override {
        return format_line<G>(game_.start(), game_.moves());
    }
    [[nodiscard]] std::vector<std::string> record_moves() const override {
        return record_line<G>(game_.start(), game_.moves());
    }

    [[nodiscard]] std::vector<std::string> legal_moves() const override {
        std::vector<std::string> texts;
        for (const auto move : game_.legal_moves()) texts.push_back(G::format_move(game_.position(), move));
        return texts;
    }
    [[nodiscard]] std::vector<int> legal_actions(ActionSpace space, Color viewer) const override {
        std::vector<int> actions;
        for (const auto move : game_.legal_moves()) actions.push_back(space.action<G>(move, viewer));
        return actions;
    }
    [[nodiscard]] std::vector<std::array<int, 2>> legal_cells() const override {
        std::vector<std::array<int, 2>> cells;
        for (const auto move : game_.legal_moves()) {
            cells.push_back({off_board, off_board});
            const auto changes = [&](Placed /*piece*/) { cells.back() = {cell(G::from(move)), cell(G::to(move))}; };
            G::for_each_change(game_.position(), move, changes, changes);
        }
        return cells;
    }
    [[nodiscard]] std::vector<std::vector<int>> legal_squares() const override {
        std::vector<std::vector<int>> squares;
        for (const auto move : game_.legal_moves()) {
            squares.push_back({G::from(move), G::to(move)});
            const auto removed = [&](Placed piece) {
                if (piece.color != side_to_move()) squares.back().push_back(piece.square);
            };
            G::for_each_change(game_.position(), move, removed, [](Placed /*piece*/) {});
        }
        return squares;
    }
    [[nodiscard]] std::optional<std::vector<std::string>> legal_paths() const override {
        if constexpr (requires(typename G::Move move) { spellings(game_.position(), move); }) {
            std::vector<std::string> paths;
            for (const auto move : game_.legal_moves())
                std::ranges::move(spellings(game_.position(), move), std::back_inserter(paths));
            return paths;
        } else {
            return std::nullopt;
        }
    }
    [[nodiscard]] std::string usual_move(std::string_view move) const override {
        return G::format_move(game_.position(), G::parse_move(game_.position(), move));
    }
    [[nodiscard]] std::string record_move(std::string_view move) const override {
        return G::record_move(game_.position(), G::parse_move(game_.position(), move));
    }

    [[nodiscard]] Color side_to_move() const override { return game_.side_to_move(); }
    [[nodiscard]] bool must_respond() const override { return Tactics<G>::must_respond(game_.position()); }
    [[nodiscard]] Outcome outcome() const override { return game_.outcome(); }
    [[nodiscard]] std::uint64_t hash() const override { return G::hash(game_.position()); }
    [[nodiscard]] std::vector<Placed> pieces() const override {
        std::vector<Placed> pieces;
        G::for_each_piece(game_.position(), [&](Placed piece) { pieces.push_back(piece); });
        return pieces;
    }
    [[nodiscard]] int cell(int square) const override { return checked_cell<G>(square); }
    [[nodiscard]] std::string diagram(Color bottom) const override { return G::diagram(game_.position(), bottom); }
    [[nodiscard]] std::string record(const RecordHeader& header) const override { return format_record(game_, header); }

private:
    GameState<G> game_;
    /// The positions before the latest moves, which make `undo` quick.
    std::vector<typename G::Position> before_;
};

#define CHESSRL_DECLARE(G) extern template class GameInProgressOf<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

/// A `GameInProgress` as a value: a copy is a game of its own.
class AnyGame {
public:
    /// A game of the catalog, from the usual start unless a position is given.
    explicit AnyGame(std::string_view game, std::optional<std::string_view> position = {}, bool shuffled = false);
    template <Game G>
    explicit AnyGame(GameState<G> game) : game_(std::make_unique<GameInProgressOf<G>>(std::move(game))) {}
    AnyGame(const AnyGame& other) : game_(other->clone()) {}
    AnyGame(AnyGame&&) noexcept = default;
    AnyGame& operator=(AnyGame other) noexcept {
        game_ = std::move(other.game_);
        return *this;
    }
    ~AnyGame() = default;

    GameInProgress* operator->() { return game_.get(); }
    const GameInProgress* operator->() const { return game_.get(); }
    GameInProgress& operator*() { return *game_; }

    /// Throws if it is another game.
    template <Game G>
    [[nodiscard]] const GameState<G>& as() const {
        const auto* typed = dynamic_cast<const GameInProgressOf<G>*>(game_.get());
        if (typed == nullptr) fail("the board is one of {}, not of {}", game_->name(), G::name);
        return typed->state();
    }

private:
    std::unique_ptr<GameInProgress> game_;
};

/// The catalog's part that starts a game, from the usual position unless one is given.
struct GameStarter {
    AnyGame (*start)(std::optional<std::string_view> position, bool shuffled);

    template <Game G>
    static GameStarter of() {
        return {[](std::optional<std::string_view> position, bool shuffled) {
            check_shuffled_starts<G>(shuffled);
            const std::string usual = G::format_position(G::start());
            return AnyGame(GameState<G>(parse_position<G>(position.value_or(usual), shuffled)));
        }};
    }
};

extern template std::deque<GameStarter>& detail::game_parts<GameStarter>();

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
