// What every learner owes its user: honest evaluations, a quick stop that leaves no trace, and no diverged file.

#include <set>
#include <thread>

#include "support.hpp"

namespace chessrl::test {
namespace {

/// A file of seeded random games. A larger count gives the same games, and more.
std::filesystem::path random_games(const Scratch& folder, int count) {
    Random random(1);
    std::string text;
    for (int index = 0; index < count; ++index) {
        GameState<Chess> game;
        while (game.plies() < 12 && !game.legal_moves().empty()) game.play(random.pick(game.legal_moves()));
        text += format_record(game, {.outcome = {index % 2 == 0 ? Result::white_wins : Result::black_wins}});
    }
    const auto path = folder.path / fmt::format("{}.pgn", count);
    std::ofstream(path) << text;
    return path;
}

/// A learner from flags such as "learner=td nodes=5".
std::unique_ptr<Learner> learner_of(std::string_view flags, const std::filesystem::path& games = {},
                                    const Model* init = nullptr) {
    SettingValues values;
    for (const std::string_view flag : split_words(flags))
        values.emplace_back(flag.substr(0, flag.find('=')), flag.substr(flag.find('=') + 1));
    if (flags.find("supervised") == std::string_view::npos) return make_learner(values, init);
    TrainingData files({games});
    return make_learner(values, init, &files);
}

/// The last positions of the games in one part of a supervised learner's data.
std::set<std::uint64_t> games_in(const Learner& learner, DataSet::Part part) {
    const DataSet& data = dynamic_cast<const SupervisedTrainer&>(learner).data();
    std::set<std::uint64_t> games;
    Bytes scratch;
    for (std::uint64_t index = 11; index < data.counts(part).positions; index += 12)
        games.insert(Chess::hash(data.sample<Chess>(part, index, scratch).position));
    return games;
}

/// Those that it validates on and reports figures for.
std::set<std::uint64_t> reported_games(Learner& learner) {
    Executor executor;
    StepContext context(executor);
    return learner.evaluate(context).empty() ? std::set<std::uint64_t>() : games_in(learner, DataSet::validation);
}

std::string tiny_supervised() {
    return "learner=supervised preset=resnet network=cnn blocks=0 channels=4 batch=8 warmup=0 ";
}

}  // namespace

TEST(Evaluation, FollowsEveryNthStepAndTheLastAndChangesNothing) {
    const Scratch folder;
    const auto games = random_games(folder, 30);
    Executor executor;
    StepContext context(executor);
    for (const auto& [flags, metric] :
         {std::pair<std::string, std::string>{
              "learner=a2c hidden1=8 hidden2=8 games_per_step=2 lr=0.1 eval_pairs=8 eval_every=", "score_random"},
          {tiny_supervised() + "validation=0.3 validate_every=", "validation_loss"}}) {
        const auto often = learner_of(flags + "3", games);
        const auto seldom = learner_of(flags + "100", games);
        const auto& metrics = often->info().metrics;
        const auto column = std::ranges::find(metrics, metric, &Metric::name) - metrics.begin();
        for (int step = 1; step <= 6; ++step) {
            const std::optional<double> periodic = often->advance(context).metrics.at(column);
            EXPECT_EQ(periodic.has_value(), step % 3 == 0) << metric << step;
            seldom->advance(context);
            if (!periodic) continue;
            const std::string before = bytes_of(seldom->checkpoint());
            EXPECT_EQ(seldom->evaluate(context).at(column), periodic) << metric << step;
            EXPECT_TRUE(bytes_of(seldom->checkpoint()) == before);
            EXPECT_TRUE(often->evaluate(context).empty());
        }
    }
}

TEST(ValidationSplit, AGamesOwnMovesDecideItsSide) {
    const Scratch folder;
    const auto first = learner_of(tiny_supervised() + "validation=0.25", random_games(folder, 200));
    const auto second = learner_of(tiny_supervised() + "validation=0.25 seed=2", random_games(folder, 230));
    EXPECT_NEAR(games_in(*first, DataSet::validation).size(), 50, 20);
    for (const DataSet::Part part : {DataSet::training, DataSet::validation})
        EXPECT_THAT(games_in(*first, part), testing::IsSubsetOf(games_in(*second, part)));
}

TEST(ValidationSplit, ARunNeverValidatesOnWhatItsAncestorsTrainedOn) {
    const Scratch folder;
    Random random(1);
    std::size_t validated = 0;
    for (int lineage = 0; lineage < 10; ++lineage) {
        std::set<std::uint64_t> trained_on;
        std::optional<Model> init;
        for (int generation = 0; generation < 4; ++generation) {
            const auto games = random_games(folder, 2 + static_cast<int>(random.below(60)));
            const std::string flags = fmt::format("{} seed={} validation={}", tiny_supervised(), random.below(100),
                                                  random.pick(std::array{0.0, 0.01, 0.1, 0.3, 0.5}));
            const auto learner = learner_of(flags, games, init ? &*init : nullptr);
            const auto resumed = learner_of(flags, games);
            resumed->restore(learner->checkpoint());
            EXPECT_EQ(games_in(*resumed, DataSet::validation), games_in(*learner, DataSet::validation));
            trained_on.merge(games_in(*learner, DataSet::training));
            EXPECT_EQ(reported_games(*resumed), reported_games(*learner));
            for (const std::uint64_t game : reported_games(*learner)) {
                EXPECT_FALSE(trained_on.contains(game));
                validated += generation > 0 ? 1 : 0;
            }
            init = resumed->model();
        }
    }
    EXPECT_GT(validated, 10);
}

TEST(ValidationSplit, ARunOfRevisionOneGoesOnWithTheNewSplitAndIsNotValidated) {
    const Scratch folder;
    const auto games = random_games(folder, 40);
    const auto learner = learner_of(tiny_supervised() + "validation=0.25 seed=5", games);
    Model old = learner->checkpoint();
    old.file.metadata.erase("state.split_key");
    old.file.metadata.erase("unseen_below");
    const auto expected = games_in(*learner, DataSet::validation);
    learner->restore(old);

    EXPECT_TRUE(reported_games(*learner).empty());
    EXPECT_EQ(games_in(*learner, DataSet::validation), expected);
    learner->restore(learner->checkpoint());
    EXPECT_EQ(games_in(*learner, DataSet::validation), expected);

    for (const Model& init : {old, learner->model()})
        EXPECT_TRUE(reported_games(*learner_of(tiny_supervised() + "validation=0.25", games, &init)).empty());
}

TEST(SupervisedLearner, ThePresetTdHasTheTensorsOfTdWithoutItsLaterParts) {
    const Scratch folder;
    const Model taught = learner_of("learner=supervised preset=td", random_games(folder, 4))->model();
    const Model of_td = learner_of("learner=td hidden=64 related_units=0 patterns=false mixing_units=0")->model();
    EXPECT_TRUE(of_td.file.tensors.contains("relations.early"));
    for (const auto& [name, tensor] : of_td.file.tensors) EXPECT_EQ(taught.file.at(name).shape, tensor.shape) << name;
}

TEST(SupervisedLearner, EpochsOnlySayWhenTheRunEnds) {
    const Scratch folder;
    const auto games = random_games(folder, 8);
    const auto one = learner_of(tiny_supervised() + "epochs=1", games);
    const auto endless = learner_of(tiny_supervised(), games);
    Executor executor;
    StepContext context(executor);
    while (!one->finished()) {
        const StepReport report = one->advance(context);
        EXPECT_EQ(report.metrics.at(4).has_value(), one->finished());
        EXPECT_EQ(report.metrics, endless->advance(context).metrics);
    }
}

TEST(SupervisedLearner, NeverHandsBackAModelThatValidatesWorseThanItsStart) {
    const Scratch folder;
    const Model init = learner_of(tiny_supervised(), random_games(folder, 8))->model();
    // The moves are random, so all that it learns at this rate harms it on other games.
    const std::string flags = tiny_supervised() + "validation=0.3 lr=0.5 averaging=0";
    const auto learner = learner_of(flags, random_games(folder, 40), &init);
    Executor executor;
    StepContext context(executor);
    const double at_start = learner->evaluate(context).at(4).value();
    for (int step = 1; step <= 8; ++step) {
        const std::optional<double> loss = learner->advance(context).metrics.at(4);
        EXPECT_EQ(loss.has_value(), std::has_single_bit(static_cast<unsigned>(step)));
        ASSERT_GT(loss.value_or(HUGE_VAL), at_start);
    }
    const Model model = learner->model();
    for (const auto& [name, tensor] : init.file.tensors)
        EXPECT_TRUE(*model.file.at(name).bytes == *tensor.bytes) << name;
}

TEST(SupervisedLearner, KeepsOnePlayersMovesOrOneRatingBand) {
    const Scratch folder;
    std::ofstream(folder / "named.pgn")
        << "[White \"Tal\"]\n[Black \"X\"]\n[WhiteElo \"2700\"]\n[BlackElo \"2600\"]\n1. e4 e5 2. Nf3 1-0\n\n"
           "[White \"Y\"]\n[Black \"TAL\"]\n[WhiteElo \"1500\"]\n[BlackElo \"1550\"]\n1. d4 d5 2. c4 c6 0-1\n\n"
           "[White \"X\"]\n[Black \"Y\"]\n1. b3 b6 0-1\n";
    const auto moves_with = [&](const std::string& flags) {
        const auto learner = learner_of(tiny_supervised() + "validation=0 " + flags, folder / "named.pgn");
        const DataSet& data = dynamic_cast<const SupervisedTrainer&>(*learner).data();
        std::string moves;
        Bytes scratch;
        for (std::uint64_t i = 0; i < data.counts(DataSet::training).positions; ++i) {
            const Sample<Chess> sample = data.sample<Chess>(DataSet::training, i, scratch);
            moves += chess::to_san(sample.position, sample.move) + " ";
        }
        return moves;
    };
    EXPECT_EQ(moves_with("player=tal"), "e4 Nf3 d5 c6 ");
    EXPECT_EQ(moves_with("min_rating=1400 max_rating=1600"), "d4 d5 c4 c6 ");
    EXPECT_REFUSED(moves_with("player=nobody"), "nobody");
}

TEST(Learners, NameTheCauseOfANetworkThatDoesNotFit) {
    const Scratch folder;
    const Model policy = learner_of("learner=a2c hidden1=4 hidden2=4")->model();
    EXPECT_REFUSED(learner_of("learner=td", {}, &policy),
                   "td trains networks on piece-squares, and the network actor-critic reads board-state");
    EXPECT_REFUSED(learner_of(tiny_supervised() + "move_units=7", random_games(folder, 4)),
                   "does not apply to the network cnn");
}

// Each of these steps would take minutes or hours.
TEST(Stop, EndsALongStepAndLeavesNoTrace) {
    const Scratch folder;
    const auto games = random_games(folder, 30);
    for (const char* flags :
         {"learner=td nodes=1000000", "learner=td schedule_scale=1 games_per_step=2 reuse=1000 widening=1",
          "learner=a2c games_per_step=1 eval_every=1 eval_pairs=100000",
          "learner=a2c hidden1=1024 hidden2=1024 games_per_step=4096 games_per_chunk=4096 opening_plies=0",
          "learner=online-td depth=20", "learner=supervised blocks=64 channels=64 batch=65536 chunk=32"}) {
        const auto learner = learner_of(flags, games);
        std::atomic<bool> stop = false;
        Executor executor;
        StepContext context(executor, &stop);
        std::string before;
        const std::jthread stopper([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(250));
            stop = true;
        });
        const auto run = [&] {
            while (true) {
                before = bytes_of(learner->checkpoint());
                learner->advance(context);
            }
        };
        EXPECT_THROW(run(), Interrupted) << flags;
        EXPECT_TRUE(bytes_of(learner->checkpoint()) == before) << flags;
    }
}

TEST(Divergence, IsAnErrorOfTheStepThatDiverges) {
    const Scratch folder;
    const auto games = random_games(folder, 30);
    Executor executor;
    StepContext context(executor);
    // The two kings cancel, so this model plays like any new one. But their weights are almost too large for integers.
    const Nnue network(PieceSquares::of<Chess>(), 8, Random(1));
    Parameters parameters = network.parameters();
    parameters.set(parameters.find("linear.planes"),
                   std::vector{0.F, 0.F, 0.F, 0.F, 0.F, 255.F, 0.F, 0.F, 0.F, 0.F, 0.F, -255.F});
    const Model near_limit = network.model(parameters);
    for (const auto& [flags, init] : std::vector<std::pair<const char*, const Model*>>{
             {"learner=td games_per_step=8 nodes=5 square_decay=10 change=2:lr=0.5", nullptr},
             {"learner=td games_per_step=8 nodes=5 batch=16 reuse=15 weight_decay=0 square_decay=0 lr=1", nullptr},
             {"learner=online-td depth=2 batch=1 lr=1 averaging=0 moves_per_step=2 weight_decay=0", &near_limit},
             {"learner=supervised preset=td batch=64 lr=1 warmup=0 weight_decay=0 averaging=0", &near_limit}}) {
        const auto learner = learner_of(flags, games, init);
        std::string error;
        while (error.empty() && learner->progress().steps < 500) {
            // Whatever a step has accepted can be opened and played.
            std::istringstream file(bytes_of(learner->checkpoint()));
            ASSERT_NO_THROW(BoardEvaluator(Model::read(file))) << flags;
            error = refusal([&] { learner->advance(context); });
            if (error.find("diverged") == std::string::npos) error.clear();
        }
        EXPECT_THAT(error, testing::HasSubstr(fmt::format("diverged at step {}:", learner->progress().steps + 1)))
            << flags;
    }

    Parameters weights;
    weights.add("w", {40});
    Trainable state(weights, {});
    state.check_finite();
    state.adam.square.upload(std::array{HUGE_VALF}, 33);
    EXPECT_REFUSED(state.check_finite(), "not finite");
}

}  // namespace chessrl::test
