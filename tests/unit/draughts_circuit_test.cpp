// Each signal of the draughts networks against its formula, stated plainly on a grid.

#include <cmath>

#include "circuit_support.hpp"

namespace chessrl::test::grid {

struct Cell {
    int file;
    int rank;
    Cell operator+(Cell step) const { return {file + step.file, rank + step.rank}; }
    Cell operator-() const { return {-file, -rank}; }
    bool operator==(const Cell&) const = default;
    [[nodiscard]] bool inside() const { return file >= 0 && file < 8 && rank >= 0 && rank < 8; }
    [[nodiscard]] int rank_for(int side) const { return side > 0 ? rank : 7 - rank; }
};

constexpr std::array<Cell, 4> diagonals{{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};

/// Each cell holds its worth in men: 1 or 3 for the mover, who goes up the board, and -1 or -3 for the waiter.
struct Board {
    Board(const draughts::Position& position) {
        Draughts::for_each_piece(position, [&](Placed piece) {
            const int square = Draughts::view(position.side_to_move(), piece.square);
            cells[draughts::file_of(square)][draughts::rank_of(square)] =
                (piece.color == position.side_to_move() ? 1 : -1) * (1 + 2 * piece.kind);
        });
    }

    [[nodiscard]] int at(Cell cell) const { return cell.inside() ? cells[cell.file][cell.rank] : 0; }
    [[nodiscard]] bool free(Cell cell) const { return cell.inside() && at(cell) == 0; }
    [[nodiscard]] Board with(Cell cell, int piece) const {
        Board changed = *this;
        changed.cells[cell.file][cell.rank] = piece;
        return changed;
    }
    /// The sum of `term(cell, side, worth)` over the pieces.
    double sum(auto term) const {
        double total = 0;
        for (int i = 0; i < 64; ++i) {
            if (const int piece = at({i / 8, i % 8}))
                total += term(Cell{i / 8, i % 8}, piece > 0 ? 1 : -1, std::abs(piece));
        }
        return total;
    }

    /// The worth of the side's piece that could jump `cell` along a step, or 0.
    [[nodiscard]] int jumper(int side, Cell cell, Cell step) const {
        Cell from = cell + -step;
        const bool man = at(from) == side;
        while (free(from)) from = from + -step;
        if (!free(cell + step)) return 0;
        return man ? 1 : 3 * static_cast<int>(at(from) == 3 * side);
    }
    [[nodiscard]] bool attacked(int side, Cell cell) const {
        return std::ranges::any_of(diagonals, [&](Cell step) { return jumper(side, cell, step) > 0; });
    }
    [[nodiscard]] bool jumps(int side, Cell from, Cell step) const {
        return at(from + step) * side < 0 && free(from + step + step);
    }

    std::array<std::array<int, 8>, 8> cells{};
};

static double material(const Board& board) {
    return board.sum([](Cell, int side, int worth) { return 100 * side * worth; });
}

static double placement(const Board& board) {
    return board.sum([](Cell cell, int side, int worth) {
        if (worth == 3) return cell.file == cell.rank ? 16 * side : 0;
        const bool guards = cell.rank_for(side) == 0 && cell.file != cell.rank;
        return side * (2 * cell.rank_for(side) + 2 * std::min(cell.file, 7 - cell.file) + (guards ? 12 : 0));
    });
}

static double exposed(const Board& board, int owner) {
    return board.sum(
        [&](Cell cell, int side, int worth) { return side == owner && board.attacked(-side, cell) ? 100 * worth : 0; });
}

static bool safe(const Board& vacated, int side, Cell cell) {
    return vacated.free(cell) && !vacated.attacked(-side, cell);
}

static bool has_route(const Board& vacated, int side, Cell from) {
    return from.rank_for(side) == 7 || std::ranges::any_of(std::array{-1, 1}, [&](int file) {
               return safe(vacated, side, from + Cell{file, side}) && has_route(vacated, side, from + Cell{file, side});
           });
}

static double routes(const Board& board) {
    return board.sum([&](Cell cell, int side, int worth) {
        return worth == 1 && has_route(board.with(cell, 0), side, cell)
                   ? side * 200 * std::pow(0.5, 7 - cell.rank_for(side))
                   : 0;
    });
}

static double safe_steps(const Board& board, int owner) {
    return board.sum([&](Cell cell, int side, int worth) {
        const auto open = [&](int file) { return safe(board.with(cell, 0), side, cell + Cell{file, side}); };
        return side == owner && worth == 1 ? std::ranges::count_if(std::array{-1, 1}, open) : 0;
    });
}

static double cramp(const Board& board, int owner) {
    if (board.sum([&](Cell, int side, int worth) { return side == owner && worth == 3; }) > 0) return 0;
    return std::array{44, 16, 8, 0}[std::min(static_cast<int>(safe_steps(board, owner)), 3)];
}

/// 1 if the side can take a man, 2 if it can jump twice, and 3 if it can take a king.
static int haul(const Board& board, int side) {
    int best = 0;
    board.sum([&](Cell victim, int owner, int worth) {
        for (const Cell step : diagonals) {
            if (owner == side || board.jumper(side, victim, step) == 0) continue;
            const auto goes_on = [&](Cell onward) {
                return onward != -step && board.jumps(side, victim + step, onward);
            };
            best = std::max({best, worth, std::ranges::any_of(diagonals, goes_on) ? 2 : 1});
        }
        return 0;
    });
    return best;
}

/// The best gain, less the reply, among a side's captures that touch a wanted cell.
struct BestCapture {
    BestCapture(const Board& board, int side, std::function<bool(Cell)> is_wanted)
        : side(side), is_wanted(std::move(is_wanted)) {
        board.sum([&](Cell cell, int owner, int worth) {
            if (owner == side) worth == 1 ? try_man(board, cell, 0, false) : try_king(board, cell);
            return 0;
        });
    }

    void try_man(const Board& board, Cell from, int gain, bool was_wanted) {
        for (const Cell step : diagonals) {
            if (!board.jumps(side, from, step)) continue;
            const Cell to = from + step + step;
            const Board after = board.with(from, 0).with(from + step, 0).with(to, side);
            const int total = gain + std::abs(board.at(from + step)) + (to.rank_for(side) == 7 ? 1 : 0);
            const bool wanted = was_wanted || is_wanted(from + step) || is_wanted(to);
            const bool goes_on = std::ranges::any_of(diagonals, [&](Cell next) { return after.jumps(side, to, next); });
            if (goes_on && gain == 0) {
                try_man(after, to, total, wanted);
            } else if (wanted) {
                add(total + (goes_on ? 1 : 0) - haul(after, -side));
            }
        }
    }

    void try_king(const Board& board, Cell from) {
        const auto slide = [](const Board& on, Cell cell, Cell step) {
            while (on.free(cell + step)) cell = cell + step;
            return cell;
        };
        for (const Cell step : diagonals) {
            const Cell victim = slide(board, from, step) + step;
            if (board.at(victim) * side >= 0 || !is_wanted(victim)) continue;
            for (Cell to = victim + step; board.free(to); to = to + step) {
                const Board after = board.with(from, 0).with(victim, 0).with(to, 3 * side);
                const bool goes_on = std::ranges::any_of(diagonals, [&](Cell next) {
                    return next != -step && after.jumps(side, slide(after, to, next), next);
                });
                add(std::abs(board.at(victim)) + (goes_on ? 1 : -haul(after, -side)));
            }
        }
    }

    void add(int gain) { best = std::max(best.value_or(gain), gain); }

    int side;
    std::function<bool(Cell)> is_wanted;
    std::optional<int> best;
};

static double exchange(const Board& board) {
    return BestCapture(board, 1, [](Cell) { return true; }).best.value_or(0);
}

static double shot(const Board& board) {
    const double shots = board.sum([&](Cell from, int side, int worth) {
        const auto wins = [&](Cell to) {
            const auto is_new = [&](Cell cell) { return cell == from || cell == to; };
            return board.free(to) && BestCapture(board.with(from, 0).with(to, 1), -1, is_new).best.value_or(0) < 0;
        };
        return side > 0 && worth == 1 && (wins(from + Cell{-1, 1}) || wins(from + Cell{1, 1}));
    });
    return shots > 0 && haul(board, 1) == 0 ? 1 : 0;
}

static double v1(const Board& board) {
    return material(board) + placement(board) + exposed(board, -1) - exposed(board, 1) / 8;
}

static std::vector<draughts::Position> sample() {
    std::vector<draughts::Position> positions;
    for_random_positions<Draughts>(100, 11,
                                   [&](const GameState<Draughts>& game) { positions.push_back(game.position()); });
    return positions;
}

TEST(DraughtsCircuits, V1AndV2AreTheirFormulas) {
    const auto positions = sample();
    ASSERT_GT(positions.size(), 4000);
    Probe<Draughts>("v1").expect_output(positions, v1);
    Probe<Draughts>("v2-ablated").expect_output(positions, v1);
    Probe<Draughts> v2("v2");
    v2.expect_output(positions, [](const Board& board) { return v1(board) + routes(board); });
    EXPECT_TRUE(v2.signal("paths").is(1254));
    v2.expect(v2.signal("routes"), positions, routes);
}

TEST(DraughtsCircuits, V3IsItsFormula) {
    const auto positions = sample();
    Probe<Draughts> v3("v3");
    v3.expect(v3.signal("must_capture"), positions,
              [](const draughts::Position& position) { return Draughts::must_respond(position) ? 1 : 0; });
    v3.expect(v3.signal("exchange"), positions, exchange);
    v3.expect(v3.signal("shot"), positions, shot);
    v3.expect_output(positions, [](const Board& board) {
        return material(board) + placement(board) + 0.75 * routes(board) + 100 * exchange(board) + 75 * shot(board) +
               2 * (safe_steps(board, 1) - safe_steps(board, -1)) - cramp(board, 1) + cramp(board, -1) +
               (haul(board, 1) > 0 ? 30 : 0) + exposed(board, -1) / 16 - exposed(board, 1) / 8;
    });
}

}  // namespace chessrl::test::grid
