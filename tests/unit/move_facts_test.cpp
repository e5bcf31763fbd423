// The facts of moves, and the layers that read them. tests/python/test_move_facts.py holds chess's to python-chess.

#include <chessrl/games/connect_four/connect_four.hpp>

#include "support.hpp"

namespace chessrl::test {
namespace {

/// The rows of a position's moves, sorted so that the order of the moves does not matter.
template <Game G>
std::vector<std::vector<std::uint32_t>> sorted_facts(const GameState<G>& game, int symmetry = 0) {
    SparseBatch batch;
    Encoding::add_move_facts<G>(game.position(), game.legal_moves(), batch, symmetry);
    std::vector<std::vector<std::uint32_t>> rows;
    rows.reserve(batch.rows());
    for (std::size_t row = 0; row < batch.rows(); ++row)
        rows.emplace_back(batch.columns.begin() + batch.offsets[row], batch.columns.begin() + batch.offsets[row + 1]);
    std::ranges::sort(rows);
    return rows;
}

/// The position with its squares moved by an exclusive or, and without castling and en passant.
GameState<Chess> moved_board(const chess::Position& position, int flip, bool swaps_colours) {
    const auto colour = [&](Color color) { return swaps_colours ? !color : color; };
    chess::Setup setup{.side_to_move = colour(position.side_to_move()), .halfmove_clock = position.halfmove_clock()};
    Chess::for_each_piece(position, [&](Placed piece) {
        const auto square = chess::bit(static_cast<chess::Square>(piece.square ^ flip));
        setup.kinds[piece.kind] |= square;
        setup.colors[colour(piece.color)] |= square;
    });
    return GameState<Chess>(chess::Position(setup));
}

template <Game G>
void expect_one_size_for_all_moves() {
    const MoveFacts::Size size = GameEncodings::of<G>().move_facts();
    for_random_positions<G>(6, 2, [&](const GameState<G>& game) {
        for (const auto& row : sorted_facts(game)) {
            ASSERT_EQ(row.size(), size.facts);
            ASSERT_EQ(std::ranges::adjacent_find(row, std::greater_equal()), row.end())
                << "each fact has its own inputs";
            ASSERT_LT(row.back(), size.inputs);
        }
    });
}

}  // namespace

TEST(MoveFacts, EveryMoveHasOneInputForEachFact) {
    expect_one_size_for_all_moves<Chess>();
    expect_one_size_for_all_moves<Draughts>();
    expect_one_size_for_all_moves<Connect4>();
}

TEST(MoveFacts, TheyAreTheSameForBothColoursAndInTheMirror) {
    int differences = 0;
    int positions = 0;
    for_random_positions<Chess>(8, 3, [&](const GameState<Chess>& game) {
        const GameState<Chess> plain = moved_board(game.position(), 0, false);
        // Of two equal attackers, an exchange takes the one on the lower square first, which now and then matters.
        differences += sorted_facts(plain) != sorted_facts(moved_board(game.position(), 56, true)) ? 1 : 0;
        differences += sorted_facts(plain, 1) != sorted_facts(moved_board(game.position(), 7, false)) ? 1 : 0;
        ++positions;
    });
    EXPECT_GT(positions, 500);
    EXPECT_LT(differences, positions / 50);
}

TEST(MoveFacts, APartIsHeldWithinItsValuesAndEveryMoveNeedsTheSameFacts) {
    std::vector<std::uint32_t> inputs;
    const std::array<std::uint8_t, 3> seen{2, 1, 0};
    MoveFacts facts(seen, inputs);
    facts.add(MoveFacts::Part{9, 4}, facts.square(0));
    facts.add(MoveFacts::Part{-1, 5}, MoveFacts::flag(true));
    facts.end_move();
    EXPECT_THAT(inputs, testing::ElementsAre(3 * 3 + 2, 12 + 1));
    EXPECT_EQ(facts.size().inputs, 12 + 10);
    facts.add(MoveFacts::flag(true));
    EXPECT_REFUSED(facts.end_move(), "the same facts");
}

TEST(MoveFacts, TheGradientOfAPolicyOnThemAgreesWithFiniteDifferences) {
    const auto network = make_network(GameEncodings::of<Draughts>(),
                                      {.network = "actor-critic", .widths = {6, 5}, .move_units = 4}, Random(1));
    InputBatch batch;
    for_random_positions<Draughts>(1, 1, [&](const GameState<Draughts>& game) {
        if (batch.size() < 6) network->encoding().add<Draughts>(game.position(), game.legal_moves(), batch);
    });
    Parameters weights = network->parameters();
    GradGraph graph;
    const auto loss = [&](Buffer* gradients) {
        graph.reset(weights, gradients);
        return sum(gather(network->forward(graph, batch, {.policy = true}).policy, std::span(batch.offsets).first(6)));
    };
    Buffer gradients = weights.zeros();
    graph.backward(loss(&gradients));
    const std::vector<float> slopes = gradients.to_host();
    for (const char* name : {"moves.weight", "context.weight", "gates.weight", "score.weight"}) {
        const Parameter tensor = weights.find(name);
        const auto own = std::span(slopes).subspan(tensor.offset, tensor.shape.size());
        const auto steepest = std::ranges::max_element(own, {}, [](float slope) { return std::abs(slope); });
        const std::vector<float> start = weights.get(tensor);
        const auto loss_at = [&](float change) {
            std::vector<float> values = start;
            values[steepest - own.begin()] += change;
            weights.set(tensor, values);
            return graph.item(loss(nullptr));
        };
        const float difference = (loss_at(0.004F) - loss_at(-0.004F)) / 0.008F;
        weights.set(tensor, start);
        EXPECT_NEAR(*steepest, difference, 0.05 * std::abs(difference) + 3e-4) << name;
        EXPECT_GT(std::abs(difference), 1e-3) << name;
    }
}

}  // namespace chessrl::test
