#include <chessrl/core/detail/sha256.hpp>

#include <sstream>

#include "support.hpp"

namespace chessrl::test {

static Model read_model(const std::string& bytes) {
    std::istringstream in(bytes);
    return Model::read(in);
}

static Model tiny_model() {
    Model model{"chess", "none", "tiny", "never"};
    model.file.add<float>("a", {2, 3}, std::vector{1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F});
    model.file.add<std::byte>("b", {3}, Bytes(3, std::byte{7}));
    return model;
}

TEST(ModelFile, RoundTrips) {
    const std::string bytes = bytes_of(tiny_model());
    const Model model = read_model(bytes);
    EXPECT_EQ(bytes_of(model), bytes);
    EXPECT_THAT(model.file.get<float>("a", {2, 3}), testing::ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_REFUSED(model.file.get<float>("a", {3, 2}), "should be F32 [3, 2]");
}

TEST(ModelFile, SavingLeavesOtherFilesAlone) {
    const Scratch folder;
    replace_file(folder / "notes.txt", "mine");
    EXPECT_REFUSED(tiny_model().save(folder / "notes.txt"), "not a model");
    EXPECT_EQ(contents(folder / "notes.txt"), "mine");
    tiny_model().save(folder / "model");
    default_model().save(folder / "model");
    EXPECT_EQ(Model::load(folder / "model").game, "chess");
}

TEST(ModelFile, ItsHashIsOfTheBytesAsReadUntilItChanges) {
    // Another program may pad the header with more spaces than we do.
    std::string padded = bytes_of(default_model());
    std::uint64_t header_size = 0;
    std::memcpy(&header_size, padded.data(), sizeof header_size);
    padded.insert(sizeof header_size + header_size, 8, ' ');
    header_size += 8;
    std::memcpy(padded.data(), &header_size, sizeof header_size);

    Model model = read_model(padded);
    EXPECT_EQ(sha256(model), sha256(padded));
    EXPECT_NE(sha256(model), sha256(bytes_of(model)));
    model.plays = "afterstate";
    EXPECT_EQ(sha256(model), sha256(bytes_of(model)));
}

TEST(ModelFile, EveryTruncationAndEveryFlippedBitIsRefused) {
    const std::string bytes = bytes_of(tiny_model());
    for (std::size_t size = 1; size < bytes.size(); ++size)
        EXPECT_REFUSED(read_model(bytes.substr(0, size)), "truncated");
    EXPECT_REFUSED(read_model(bytes + "x"), "damaged");
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        std::string damaged = bytes;
        damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
        if (damaged.find(R"("format_version":"2")") != std::string::npos) {
            // The version is outside the checksum, and formats 2 and 3 are read alike.
            EXPECT_TRUE(bytes_of(read_model(damaged)) == bytes);
        } else {
            EXPECT_THROW(read_model(damaged), Error) << bit;
        }
    }
}

TEST(ModelFile, ForeignNewerAndHugeFilesAreRefusedByCause) {
    const auto with_header = [](const std::string& header) {
        const std::uint64_t size = header.size();
        return read_model(std::string(reinterpret_cast<const char*>(&size), sizeof size) + header);
    };
    EXPECT_REFUSED(read_model(""), "empty");
    EXPECT_REFUSED(read_model("[Event \"a game\"]"), "not a safetensors file");
    EXPECT_REFUSED(with_header(R"({"__metadata__":{"format":"pt"}})"), "not a libchessrl file");
    EXPECT_REFUSED(with_header(R"({"__metadata__":{"format":"libchessrl","format_version":"99"}})"), "newer");
    const std::string start =
        R"({"__metadata__":{"format":"libchessrl","format_version":"1"},"a":{"dtype":"F32","shape":)";
    EXPECT_REFUSED(with_header(start + "[1000000,1000000]}}"), "truncated");
    EXPECT_REFUSED(with_header(start + "[4000000000,4000000000,4000000000]}}"), "too large");
    EXPECT_REFUSED(model_searchers<Chess>(tiny_model()), "architecture");
}

TEST(Nnue, TheDefaultModelsIntegersFollowItsFloatsDownWholeLines) {
    const Model model = default_model();
    const auto floats = model_predictors<Chess>(model)();
    NnueEvaluator<Chess> evaluator(model);
    chess::Position previous;
    for_random_positions<Chess>(10, 1, [&](const GameState<Chess>& game) {
        if (game.plies() % max_ply == 0) {
            evaluator.reset(game.position());
        } else {
            evaluator.push(previous, game.moves().back());
        }
        previous = game.position();
        const double exact = score_per_logit * floats->logits({&previous, 1})[0];
        ASSERT_NEAR(evaluator.evaluate(previous), exact, std::max(10.0, 0.015 * std::abs(exact)));
    });
}

TEST(Nnue, LargeWeightsGetCoarserScalesAndDoNotOverflow) {
    const Nnue network(PieceSquares::of<Chess>(), 32, Random(1));
    Parameters parameters = network.parameters();
    parameters.set(parameters.find("hidden.planes"), std::vector(384, 9.0F));
    parameters.set(parameters.find("output.weight"), std::vector(64, 1.25F));
    NnueEvaluator<Chess> evaluator(network.model(parameters));
    evaluator.reset(Chess::start());
    EXPECT_EQ(evaluator.evaluate(Chess::start()), 64 * 250);
    parameters.set(parameters.find("hidden.planes"), std::vector(384, 1e6F));
    EXPECT_REFUSED(NnueEvaluator<Chess>(network.model(parameters)), "too large");
}

}  // namespace chessrl::test
