// Games beyond 8 x 8 squares and 8 kinds of piece, and the tuples of any board.

#include <chessrl/games/conformance.hpp>

#include "support.hpp"

namespace chessrl::test {
namespace {

/// On 12 x 11 squares, each side drops the 16 pieces in its hand, which are one of each kind. Whoever then has more
/// pieces on the outer files wins.
struct Drops : GameDefaults<Drops> {
    static constexpr std::string_view name = "drops";
    static constexpr int files = 12;
    static constexpr int ranks = 11;
    static constexpr int on_board = files * ranks;
    static constexpr int piece_kinds = 16;
    static constexpr int max_pieces = 32;
    static constexpr int squares = on_board + max_pieces;

    /// Piece n belongs to side n % 2, has the kind n / 2, and is dropped at ply n.
    struct Position {
        std::array<std::uint8_t, max_pieces> placed{};
        int plies = 0;
    };
    using Move = std::uint8_t;
    using MoveList = FixedList<Move, on_board>;

    static Placed piece(int number, int square) { return {static_cast<Color>(number % 2), number / 2, square}; }

    static Position start() { return {}; }
    static Color side_to_move(const Position& position) { return static_cast<Color>(position.plies % 2); }
    static std::uint64_t hash(const Position& position) {
        std::uint64_t key = 1;
        for (int ply = 0; ply < position.plies; ++ply) key = mix64(key + position.placed[ply]);
        return key;
    }
    static void legal_moves(const Position& position, MoveList& moves) {
        // A few squares all over the board are enough, and keep the tests quick.
        for (int square = position.plies % 11; square < on_board && position.plies < max_pieces; square += 11) {
            if (std::ranges::count(std::span(position.placed).first(position.plies), square) == 0)
                moves.push_back(static_cast<Move>(square));
        }
    }
    static Position play(Position position, Move move) {
        position.placed[position.plies++] = move;
        return position;
    }
    static int margin(const Position& position) {
        int lead = 0;
        for (int ply = 0; ply < position.plies; ++ply)
            lead += position.placed[ply] % files % (files - 1) != 0 ? 0 : ply % 2 == position.plies % 2 ? 1 : -1;
        return lead;
    }
    static constexpr int typical_margin = 4;
    static Outcome outcome_without_moves(const Position& position) {
        return {margin(position) == 0 ? Result::draw : win_for(margin(position) > 0 ? white : black), "counted"};
    }

    static void for_each_piece(const Position& position, auto&& visit) {
        for (int number = 0; number < max_pieces; ++number)
            visit(piece(number, number < position.plies ? position.placed[number] : on_board + number));
    }
    static void for_each_change(const Position& position, Move move, auto&& removed, auto&& added) {
        removed(piece(position.plies, on_board + position.plies));
        added(piece(position.plies, move));
    }
    static int to(Move move) { return move; }
    static constexpr int view(Color color, int square) { return square < on_board ? square : square ^ color; }

    static std::string format_move(const Position& /*position*/, Move move) { return fmt::format("s{}", move); }
    static Move parse_move(const Position& /*position*/, std::string_view text) {
        return static_cast<Move>(parse_unsigned(text.substr(1)).value_or(0));
    }
    static std::string format_position(const Position& position) {
        std::string text = "drops";
        for (int ply = 0; ply < position.plies; ++ply) text += " " + format_move(position, position.placed[ply]);
        return text;
    }
    static Position parse_position(std::string_view text) {
        Position position;
        for (const std::string_view word : split_words(text.substr(5)))
            position = play(position, parse_move(position, word));
        return position;
    }
};

Model with_random_tuples(const PieceSquares& pieces, const NnueDesign& design) {
    Random random(3);
    NnueWeights weights(pieces, Nnue(pieces, design, Random(2)).model());
    for (auto* tensor : {&weights.tuple_weight, &weights.linear_weight}) {
        for (float& weight : *tensor) weight = 0.2F * (random.uniform() - 0.5F);
    }
    return weights.model();
}

/// Along a random game, the integers that follow the moves must agree with the floats of each whole board.
template <Game G>
void expect_all_evaluators_agree(const NnueDesign& design) {
    const Model model = with_random_tuples(PieceSquares::of<G>(), design);
    const BatchEvaluator floats(model);
    NnueEvaluator<G> incremental(with_logit_scores(model));
    BoardEvaluator by_pieces(with_logit_scores(model));
    Random random(4);
    GameState<G> game;
    incremental.reset(game.position());
    for (; !game.outcome().over() && game.plies() < 100;) {
        const auto move = random.pick(game.legal_moves());
        incremental.push(game.position(), move);
        game.play(move);
        BatchEvaluator::Board board{{}, game.side_to_move()};
        by_pieces.clear();
        G::for_each_piece(game.position(), [&](Placed piece) {
            board.pieces.push_back(piece);
            by_pieces.add(piece);
        });
        const int score = incremental.evaluate(game.position());
        ASSERT_EQ(score, by_pieces.score(board.mover));
        ASSERT_NEAR(score, logit_to_score(value_to_logit(floats.values_of_pieces({&board, 1})[0])), 6);
    }
}

}  // namespace

TEST(LargeGame, ItConformsAndShowsWhatIsOffTheBoard) {
    EXPECT_THAT(conformance_faults<Drops>({.games = 1}), testing::IsEmpty());
    EXPECT_THAT(Drops::diagram(Drops::parse_position("drops s131"), white),
                testing::AllOf(testing::StartsWith("11  . . . . . . . . . . . A\n"),
                               testing::HasSubstr("Off the board: aBbCc")));
}

TEST(LargeGame, PackedBoardsKeepEveryPiece) {
    const PieceSquares pieces = PieceSquares::of<Drops>();
    const auto position = Drops::parse_position("drops s131 s64 s0");
    Bytes packed(pieces.packed_size());
    PieceSquares::pack<Drops>(position, packed.data());
    EXPECT_TRUE(pieces.is_valid(packed.data()));
    SparseBatch unpacked;
    SparseBatch direct;
    pieces.unpack(packed.data(), 0, false, unpacked);
    PieceSquares::add<Drops>(position, black, direct);
    EXPECT_THAT(unpacked.columns, testing::UnorderedElementsAreArray(direct.columns));
}

TEST(LargeGame, PlanesShowTheBoardAndTheHands) {
    const Encoding encoding = Encoding::of<Drops>("piece-planes");
    InputBatch batch;
    encoding.add<Drops>(Drops::parse_position("drops s131 s64"), {}, batch);
    std::vector<float> dense(encoding.dense_size());
    encoding.scatter(batch, dense);
    const auto plane = [&](std::size_t index) {
        return std::span(dense).subspan(index * Drops::on_board, Drops::on_board);
    };
    EXPECT_EQ(std::ranges::find(plane(0), 1.0F) - plane(0).begin(), 131);
    EXPECT_EQ(std::ranges::find(plane(16), 1.0F) - plane(16).begin(), 64);
    EXPECT_THAT(plane(32), testing::Each(0.0F));       // White's first kind has left the hand,
    EXPECT_THAT(plane(33), testing::Each(0.25F));      // and its second has not.
    EXPECT_THAT(plane(64 + 3), testing::Each(-1.0F));  // The fourth square off the board is Black's.

    GradGraph graph(cpu_backend());
    const Parameters none(cpu_backend());
    graph.reset(none);
    std::vector<float> spread(dense.size());
    graph.read(plane_input(graph, batch.planes, encoding.inputs, encoding.ranks, encoding.files), spread);
    for (std::size_t i = 0; i < dense.size(); ++i)
        ASSERT_EQ(spread[i % Drops::on_board * encoding.inputs + i / Drops::on_board], dense[i]);
}

TEST(LargeGame, AConvolutionIsTheDirectSumOnAnyBoard) {
    constexpr int inputs = 3;
    constexpr int outputs = 2;
    Random random(1);
    const auto noise = [&](std::size_t size) {
        std::vector<float> values(size);
        for (float& value : values) value = random.uniform() - 0.5F;
        return values;
    };
    const Parameters none(cpu_backend());
    for (const auto& [ranks, files] :
         {std::pair<std::size_t, std::size_t>{10, 10}, {9, 12}, {11, 5}, {8, 14}, {3, 9}}) {
        const std::vector<float> x = noise(2 * ranks * files * inputs);
        const std::vector<float> w = noise(std::size_t{9} * inputs * outputs);
        GradGraph graph(cpu_backend());
        graph.reset(none);
        std::vector<float> y(2 * ranks * files * outputs);
        graph.read(convolve(graph.constant(x, {2, ranks, files, inputs}), graph.constant(w, {3, 3, inputs, outputs})),
                   y);
        for (std::size_t i = 0; i < y.size(); ++i) {
            const std::size_t cell = i / outputs;
            double sum = 0;
            for (std::size_t term = 0; term < std::size_t{9} * inputs; ++term) {
                const std::size_t rank = cell / files % ranks + term / inputs / 3 - 1;
                const std::size_t file = cell % files + term / inputs % 3 - 1;
                if (rank < ranks && file < files)
                    sum += x[((cell / files / ranks * ranks + rank) * files + file) * inputs + term % inputs] *
                           w[term * outputs + i % outputs];
            }
            ASSERT_NEAR(y[i], sum, 1e-4) << ranks << " x " << files;
        }
    }
}

TEST(LargeGame, TdLearnsItsMargin) {
    TdLearner<Drops> learner({.hidden = 8, .games_per_step = 32, .opening_plies = 2, .nodes = 1, .batch = 256});
    const Scratch folder;
    train(learner, {.out = folder / "run", .steps = 40, .threads = 1});
    const auto value_after = [&](std::string_view position) {
        NnueEvaluator<Drops> evaluator(learner.model());
        evaluator.reset(Drops::parse_position(position));
        return evaluator.evaluate(Drops::parse_position(position));
    };
    // White is to move in both, and leads only in the first.
    EXPECT_GT(value_after("drops s0 s1 s35 s3 s48 s5"), value_after("drops s22 s12 s2 s36 s4 s60") + 20);
}

TEST(Tuples, IntegersFloatsAndPiecesAgree) {
    expect_all_evaluators_agree<International>({.hidden = 16, .tuple_phases = 3});
    expect_all_evaluators_agree<Chess>({.hidden = 24, .relations = true, .mixing_units = 4, .tuple_phases = 2});
    expect_all_evaluators_agree<Drops>({.hidden = 16, .output_buckets = 4, .qb = 1024, .tuple_phases = 8});
}

// Models hold only the tables, so the rule that picks the tuples must never change.
TEST(Tuples, TheirLayoutIsPinned) {
    const auto sizes = [](const PieceSquares& pieces) {
        return std::pair(pieces.tuples().size(), pieces.tuples().entries());
    };
    EXPECT_THAT(sizes(PieceSquares::of<Draughts>()), testing::Pair(9, 9 * 6561));
    EXPECT_THAT(sizes(PieceSquares::of<International>()), testing::Pair(16, 16 * 6561));

    BoardGeometry othello = PieceSquares::of<Chess>().board();
    othello.symmetries.assign(8, {});
    for (int i = 0; i < 8 * 64; ++i) othello.symmetries[i / 64].push_back(square_board_symmetry(8, i / 64, i % 64));
    // Ranks and files, diagonals, blocks of 2 x 4, and corners.
    EXPECT_THAT(sizes(PieceSquares(othello)), testing::Pair(16 + 18 + 24 + 4, 4 * 6561 + 9801 + 4 * 6561 + 19683));
}

TEST(BoardGeometry, ADamagedOneIsRefused) {
    const BoardGeometry good = PieceSquares::of<Connect4>().board();
    EXPECT_EQ(BoardGeometry::parse("four", good.to_json()).symmetries, good.symmetries);
    const auto is_refused = [&](auto damage) {
        BoardGeometry board = good;
        damage(board);
        EXPECT_THROW(BoardGeometry::parse("four", board.to_json()), Error);
    };
    is_refused([](BoardGeometry& board) { board.files = 13; });
    is_refused([](BoardGeometry& board) { board.cells[3] = 7; });
    is_refused([](BoardGeometry& board) { board.black_view[0] = 1000; });
    is_refused([](BoardGeometry& board) { std::swap(board.symmetries[1][0], board.symmetries[1][1]); });
    EXPECT_THROW(BoardGeometry::parse("four", "[1]"), Error);
}

}  // namespace chessrl::test
