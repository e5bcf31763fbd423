#include <set>

#include "support.hpp"

namespace chessrl::test {

/// Writes seeded random games of up to `plies` plies, and returns the file.
template <Game G>
static std::filesystem::path write_games(const Scratch& folder, int count, int plies, Result result = Result::draw) {
    Random random(1);
    std::string text;
    for (int index = 0; index < count; ++index) {
        GameState<G> game(start_position<G>(index % 4 == 3, random));
        while (game.plies() < plies && !game.legal_moves().empty()) game.play(random.pick(game.legal_moves()));
        text += format_record(game, {.outcome = {result}});
    }
    replace_file(folder / "games", text);
    return folder / "games";
}

template <Game G>
static DataSet read_data(const std::filesystem::path& path, const DataOptions& options = {}) {
    RecordFiles files({path});
    return DataSet::read<G>(files, options);
}

template <Game G>
static std::vector<std::string> samples_of(const DataSet& data, DataSet::Part part, std::uint64_t stride = 1) {
    std::vector<std::string> samples;
    Bytes scratch;
    for (std::uint64_t i = 0; i < data.counts(part).positions; i += stride) {
        const Sample<G> sample = data.sample<G>(part, i, scratch);
        samples.push_back(G::format_position(sample.position) + G::format_move(sample.position, sample.move));
    }
    return samples;
}

static void run_steps(Learner& learner, int steps) {
    Executor executor;
    StepContext context(executor);
    for (int step = 0; step < steps; ++step) learner.advance(context);
}

TEST(Permutation, IsASeededBijection) {
    for (const std::uint64_t size : {1, 2, 3, 16, 17, 1000}) {
        std::set<std::uint64_t> images;
        for (std::uint64_t i = 0; i < size; ++i) images.insert(Permutation(size, Random(size))(i));
        EXPECT_EQ(images.size(), size);
        EXPECT_EQ(*images.rbegin(), size - 1);
    }
    int same = 0;
    for (std::uint64_t i = 0; i < 1000; ++i)
        same += Permutation(1000, Random(1))(i) == Permutation(1000, Random(2))(i) ? 1 : 0;
    EXPECT_LT(same, 10);
}

TEST(Spool, RecordsComeBackFromMemoryAndFromDisk) {
    Spool spool(2 * Spool::page_bytes);
    std::vector<std::uint64_t> addresses;
    const auto record = [](std::size_t i) { return Bytes(1000 + i % 7, static_cast<std::byte>(i)); };
    for (std::size_t i = 0; i < 5000; ++i) addresses.push_back(spool.append(record(i)));
    EXPECT_EQ(spool.bytes_on_disk(), 3 * Spool::page_bytes);
    Bytes scratch;
    for (std::size_t i = 0; i < 5000; ++i)
        ASSERT_TRUE(std::ranges::equal(spool.read(addresses[i], record(i).size(), scratch), record(i))) << i;
}

template <class G>
class Supervised : public testing::Test {};
using SupervisedGames = testing::Types<Chess, Draughts>;
TYPED_TEST_SUITE(Supervised, SupervisedGames);

TYPED_TEST(Supervised, TheDataSetHoldsEveryPositionOfEveryGame) {
    using G = TypeParam;
    const Scratch folder;
    const auto path = write_games<G>(folder, 8, 300);
    std::vector<std::string> expected;
    RecordFiles files({path});
    for (GameState<G> game; files.next(game) != nullptr;) {
        for (auto position = game.start(); const auto move : game.moves()) {
            expected.push_back(G::format_position(position) + G::format_move(position, move));
            position = G::play(position, move);
        }
    }
    EXPECT_EQ(samples_of<G>(read_data<G>(path), DataSet::training), expected);
}

TYPED_TEST(Supervised, EveryLegalMoveHasAnIndexAndTwinsSplitIt) {
    using G = TypeParam;
    for (const View view : {View::mover, View::white}) {
        const Encoding encoding = GameEncodings::of<G>().get(Encoding::Kind::planes, view);
        for_random_positions<G>(10, 2, [&](const GameState<G>& game) {
            InputBatch batch;
            encoding.add<G>(game.position(), game.legal_moves(), batch);
            ASSERT_EQ(batch.planes.size(), encoding.inputs);
            std::map<std::array<std::uint32_t, 3>, float> shares;
            for (std::size_t i = 0; i < batch.from.size(); ++i)
                shares[{batch.from[i], batch.to[i], batch.kinds[i]}] += std::exp(batch.log_shares[i]);
            for (const auto& [index, share] : shares) ASSERT_NEAR(share, 1, 1e-5);
            if (G::name == Chess::name) {
                ASSERT_EQ(shares.size(), batch.from.size());
            }
        });
    }
}

TYPED_TEST(Supervised, ANetworkLearnsItsGamesByHeart) {
    using G = TypeParam;
    const Scratch folder;
    const auto path = write_games<G>(folder, 2, 20, Result::white_wins);
    for (const char* network : {"actor-critic", "resnet", "cnn"}) {
        RecordFiles files({path});
        SupervisedLearner<G> learner(files, {.network = network,
                                             .blocks = network[0] == 'r' ? 1 : 0,
                                             .channels = 16,
                                             .validation = 0,
                                             .batch = 20,
                                             .value_weight = 1,
                                             .lr = 0.01,
                                             .warmup = 5,
                                             .averaging = 0});
        run_steps(learner, 150);
        RecordFiles again({path});
        EXPECT_GT(score_games<G>(PolicyPlayer(learner.model()), again).all.share(), 0.9) << network;
        EXPECT_GT(model_predictors<G>(learner.model())()->logits(std::array{G::start()})[0], 1) << network;
    }
}

TEST(DataSet, FiltersDuplicatesAndTheHash) {
    const Scratch folder;
    const auto rated = [](const char* white, const char* black, const char* moves) {
        return fmt::format("[WhiteElo \"{}\"]\n[BlackElo \"{}\"]\n{}\n", white, black, moves);
    };
    replace_file(folder / "a", rated("2500", "2690:2222", "1. e4 e5 1-0") +
                                   rated("2500", "2500", "1.e2-e4 {again} e5 0-1") + rated("?", "2500", "1. d4 *") +
                                   rated("2500", "2500", "*") + rated("2500", "2399", "1. c4 c5 2. Nc3 0-1"));
    const auto games = [&](const DataOptions& options) {
        return read_data<Chess>(folder / "a", options).counts(DataSet::training).games;
    };
    EXPECT_EQ(games({}), 3);
    EXPECT_EQ(games({.moves = {.min_rating = 2399}}), 2);
    EXPECT_EQ(games({.moves = {.min_rating = 2400}}), 1);
    EXPECT_EQ(games({.max_games = 2}), 2);
    EXPECT_REFUSED(games({.moves = {.min_rating = 2600}}), "4 below min_rating");

    const auto hash_of = [&](const char* text) {
        replace_file(folder / "b", text);
        return read_data<Chess>(folder / "b").sha256();
    };
    EXPECT_EQ(read_data<Chess>(folder / "a").sha256(), hash_of("e4 e5 1-0\r\nd4 *\r\nc4 c5 Nc3 0-1"));
    EXPECT_NE(hash_of("e4 e5 1-0"), hash_of("e4 e5 0-1"));
    EXPECT_NE(hash_of("1. Nf3 d5 2. d4 *"), hash_of("1. d4 d5 2. Nf3 *"));
}

TEST(DataSet, ValidationTakesWholeGames) {
    const Scratch folder;
    const auto path = write_games<Chess>(folder, 20, 200);
    const DataSet data = read_data<Chess>(path, {.validation = 0.25});
    EXPECT_NEAR(data.counts(DataSet::validation).games, 5, 4);
    for (const DataSet::Part part : {DataSet::training, DataSet::validation}) {
        std::size_t starts = 0;
        Bytes scratch;
        Sample<Chess> last{};
        for (std::uint64_t i = 0; i < data.counts(part).positions; ++i) {
            const Sample<Chess> sample = data.sample<Chess>(part, i, scratch);
            starts += i == 0 || sample.position != last.position.after(last.move) ? 1 : 0;
            last = sample;
        }
        EXPECT_EQ(starts, data.counts(part).games);
    }
}

TEST(Planes, TheSourcesNineteen) {
    InputBatch batch;
    GameEncodings::of<Chess>()
        .get(Encoding::Kind::planes, View::white)
        .add<Chess>(chess::parse_fen("r3k3/8/8/8/8/8/P7/4K2R b Kq - 7 50"), {}, batch);
    std::vector<std::pair<std::uint64_t, float>> planes;
    for (const auto& [cells, value] : batch.planes) planes.emplace_back(cells, value);
    std::vector<std::pair<std::uint64_t, float>> expected(19, {0, 1});
    for (const auto& [plane, cell] : {std::pair{0, 8}, {3, 7}, {5, 4}, {9, 56}, {11, 60}})
        expected[plane].first = std::uint64_t{1} << cell;
    for (const auto& [plane, value] : {std::pair{13, 1.0F}, {16, 1.0F}, {17, 0.5F}, {18, 0.07F}})
        expected[plane] = {UINT64_MAX, value};
    EXPECT_EQ(planes, expected);
}

TEST(Planes, TheMoversViewIsTheSameForBothColours) {
    const Encoding encoding = GameEncodings::of<Chess>().get(Encoding::Kind::planes, View::mover);
    InputBatch batch;
    for (const char* fen : {"r3k3/8/2n5/3pP3/8/1B6/P7/4K2R w Kq d6 0 9", "4k2r/p7/1b6/8/3Pp3/2N5/8/R3K3 b Qk d3 0 9"})
        encoding.add<Chess>(chess::parse_fen(fen), {}, batch);
    ASSERT_EQ(encoding.inputs, 32);
    for (std::size_t i = 0; i < 32; ++i) EXPECT_EQ(batch.planes[i].cells, batch.planes[32 + i].cells) << i;
}

TEST(SupervisedLearner, LearnsAnUnderPromotion) {
    const Scratch folder;
    replace_file(folder / "a", "[FEN \"8/5P1k/5K2/8/8/8/8/8 w - - 0 1\"]\n1. f8=R *");
    RecordFiles files({folder / "a"});
    SupervisedLearner<Chess> learner(files, {.blocks = 0, .channels = 8, .batch = 1, .lr = 0.01, .warmup = 0});
    run_steps(learner, 60);
    const auto game = game_at<Chess>("8/5P1k/5K2/8/8/8/8/8 w - - 0 1");
    const Decision<Chess> decision = policy_agents<Chess>(learner.model())({})->choose({game});
    EXPECT_EQ(chess::to_uci(game.position(), decision.best()), "f7f8r");
}

TEST(SupervisedLearner, GamesWithoutAResultLeaveTheValueHeadAlone) {
    const Scratch folder;
    RecordFiles files({write_games<Chess>(folder, 4, 20, Result::unfinished)});
    SupervisedLearner<Chess> learner(
        files, {.network = "resnet", .blocks = 1, .channels = 8, .batch = 8, .weight_decay = 0, .averaging = 0});
    const Model before = learner.model();
    run_steps(learner, 5);
    const Model after = learner.model();
    for (const auto& [name, tensor] : after.file.tensors)
        EXPECT_EQ(*tensor.bytes == *before.file.at(name).bytes, name.starts_with("value.")) << name;
}

TEST(SupervisedLearner, TheModelIsTheBestByValidationLoss) {
    const Scratch folder;
    RecordFiles files({write_games<Chess>(folder, 6, 12)});
    SupervisedLearner<Chess> learner(files, {.network = "resnet",
                                             .blocks = 1,
                                             .channels = 8,
                                             .validation = 0.3,
                                             .batch = 16,
                                             .value_weight = 1,
                                             .lr = 0.01,
                                             .warmup = 0,
                                             .validate_every = 1});
    Executor executor;
    StepContext context(executor);
    double best = HUGE_VAL;
    int kept = 0;
    for (int step = 0; step < 60; ++step) {
        const Model before = learner.model();
        const auto loss = static_cast<float>(*learner.advance(context).metrics[4]);
        const bool unchanged = *learner.model().file.at("policy.kinds").bytes == *before.file.at("policy.kinds").bytes;
        if (step > 0) {
            EXPECT_EQ(unchanged, loss >= best) << step;
        }
        kept += unchanged ? 1 : 0;
        best = std::min<double>(best, loss);
    }
    EXPECT_GT(kept, 20);  // it soon overfits random moves
}

}  // namespace chessrl::test
