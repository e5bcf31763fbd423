#include <chessrl/data/conversion.hpp>
#include <chessrl/data/training_positions.hpp>

#include <set>
#include <sstream>

#include "support.hpp"

namespace chessrl::test {

namespace {

const std::array all_formats{&text_format, &bullet_format, &viri_format, &binpack_format, &pgn_format};

/// Random games with random scores. Every other one is Chess960, if that is allowed.
std::vector<ScoredPosition> random_scored_games(int games, bool with_chess960 = false) {
    Random random(3);
    std::vector<ScoredPosition> positions;
    for (int index = 0; index < games; ++index) {
        GameState<Chess> game(start_position<Chess>(with_chess960 && index % 2 == 1, random));
        const Result result = random.pick(std::array{Result::white_wins, Result::black_wins, Result::draw});
        while (!game.outcome().over()) {
            const int size =
                std::min(static_cast<int>(random.below(2 << random.below(16))), ScoredPosition::mate_score);
            const auto score = static_cast<std::int16_t>(random.below(2) == 0 ? size : -size);
            positions.push_back({game.position(), random.pick(game.legal_moves()), score, result});
            game.play(*positions.back().move);
        }
    }
    return positions;
}

std::string encoded(const PositionFormat& format, std::span<const ScoredPosition> positions) {
    const auto encoder = format.encoder();
    std::string bytes;
    for (const ScoredPosition& scored : positions) encoder->add(scored, bytes);
    encoder->flush(bytes);
    return bytes;
}

std::vector<ScoredPosition> decoded(const PositionFormat& format, const std::string& bytes) {
    std::istringstream in(bytes);
    LeftOut left_out;
    const auto skip = [](std::size_t, const std::string& cause) { throw Error(cause); };
    const auto decoder = format.decoder({&in, &left_out, {}, skip});
    std::vector<ScoredPosition> positions;
    for (ScoredPosition scored; decoder->next(scored);) positions.push_back(scored);
    return positions;
}

std::vector<ScoredPosition> positions_in(const std::filesystem::path& path) {
    PositionInput input({path, format_by_ending(path)});
    std::vector<ScoredPosition> positions;
    for (ScoredPosition scored; input.next(scored);) positions.push_back(scored);
    return positions;
}

/// A file whose scores count its positions, from -10,000.
void write_numbered(const std::filesystem::path& path, int first, int count) {
    PositionOutput output(path);
    for (int number = first; number < first + count; ++number)
        output.add({.score = static_cast<std::int16_t>(number - 10'000)});
    output.commit();
}

std::vector<int> numbers_of(const auto& positions) {
    std::vector<int> numbers;
    for (const auto& position : positions) numbers.push_back(position.score + 10'000);
    return numbers;
}

}  // namespace

TEST(PositionFormats, EachGivesBackAllThatItHolds) {
    for (const PositionFormat* format : all_formats) {
        SCOPED_TRACE(format->name);
        const auto positions = random_scored_games(12, format != &binpack_format);
        const std::string bytes = encoded(*format, positions);
        EXPECT_EQ(apparent_format(bytes.substr(0, 1 << 16)), format);
        const auto read = decoded(*format, bytes);
        ASSERT_EQ(read.size(), positions.size());
        for (std::size_t i = 0; i < read.size(); ++i) {
            ASSERT_EQ(BulletRecord::of(read[i]), BulletRecord::of(positions[i])) << i;
            ASSERT_EQ(read[i].move, format->has_moves ? positions[i].move : std::nullopt) << i;
            if (format == &bullet_format) continue;
            ASSERT_EQ(chess::to_fen(read[i].position), chess::to_fen(positions[i].position));
            ASSERT_EQ(read[i].position.key(), positions[i].position.key());
        }
    }
    EXPECT_REFUSED(encoded(binpack_format, random_scored_games(2, true)), "Chess960");
}

TEST(PositionFormats, PositionsOutOfOrderSurviveAsStems) {
    auto positions = random_scored_games(12);
    Random(1).shuffle(std::span(positions));
    for (const PositionFormat* format : {&viri_format, &binpack_format, &pgn_format})
        EXPECT_TRUE(decoded(*format, encoded(*format, positions)) == positions) << format->name;
}

TEST(PositionFormats, ViriformatIsAsItsSpecificationsExample) {
    GameState<Chess> game;
    std::vector<ScoredPosition> positions;
    for (const auto& [move, for_mover] :
         {std::pair{"e4", 10}, {"e5", -20}, {"Qh5", -30}, {"Ke7", -32767}, {"Qxe5", 32767}}) {
        positions.push_back({game.position(), chess::parse_move(game.position(), move),
                             static_cast<std::int16_t>(for_mover), Result::white_wins});
        game.play(move);
    }
    std::string hex;
    for (const unsigned char byte : encoded(viri_format, positions)) hex += fmt::format("{:02x}", byte);
    // The example leaves the start's optional score at zero, where this has the first move's. It prints the pieces
    // in their order, and so with the two halves of each byte swapped; the format's own reader agrees with these bytes.
    EXPECT_EQ(hex,
              "ffff00000000ffff1642256100000000888888889ecaade9400001000a000200"
              "0c070a0034091400c309e2ff3c0dff7f2709ff7f00000000");
}

TEST(PositionFormats, RealFilesAreReadAndWrittenAgain) {
    REQUIRE_DATA(folder, "training");
    std::ostringstream batch;
    batch << open_input(folder / "batch.bf.zst", Content::binary)->rdbuf();
    EXPECT_EQ(decoded(bullet_format, batch.str()).size(), 16273);
    EXPECT_TRUE(
        encoded(bullet_format, decoded(text_format, encoded(text_format, decoded(bullet_format, batch.str())))) ==
        batch.str());

    const auto chain = positions_in(folder / "ep1.binpack");
    EXPECT_EQ(encoded(text_format, chain),
              "1q5b/1r5k/4p2p/1b2P1pN/3p4/6PP/1nP3B1/1Q2B1K1 w - - 0 35 | -201 | 0.5\n"
              "1q5b/1r5k/4p2p/1b2P1pN/2Pp4/6PP/1n4B1/1Q2B1K1 b - - 0 35 | -254 | 0.5\n"
              "1q5b/1r5k/4p2p/1b2P1pN/2P5/3p2PP/1n4B1/1Q2B1K1 w - - 0 36 | -220 | 0.5\n");
    EXPECT_EQ(encoded(binpack_format, chain), contents(folder / "ep1.binpack"));
}

TEST(PositionFormats, EachKindOfPgnCommentHasItsOwnViewAndPosition) {
    const auto scores = [](const std::string& pgn) {
        std::vector<std::pair<int, int>> by_ply;
        for (const ScoredPosition& scored : decoded(pgn_format, pgn))
            by_ply.emplace_back(scored.ply().value(), scored.score);
        return by_ply;
    };
    using testing::Pair;
    EXPECT_THAT(scores("1. e4 { [%eval 0.3] [%clk 0:01:00] } (1. d4 {[%eval 9]}) 1... e5 {good} {[%eval -1.25,20]} "
                       "2. Nf3 {[%eval #3]} Nc6 {[%eval #3]} 3. a3 {[%eval #-1]} 1-0"),
                testing::ElementsAre(Pair(1, -30), Pair(2, -125), Pair(3, -31994), Pair(4, 31995), Pair(5, 31999)));
    EXPECT_THAT(scores("1. e4 {book} e5 {-0.25/12 0.5s} 2. Nf3 {+M5/20, 0.1s} Nc6 {-M4/9} 3. a3 {(a3 a6) 0.00/1} a6 "
                       "{won 1/2 of 3/4} 1-0"),
                testing::ElementsAre(Pair(1, -25), Pair(2, 31995), Pair(3, -31996), Pair(4, 0)));
    EXPECT_EQ(decoded(pgn_format, "1. e4 {+0.25/12} *").at(0).result, Result::unfinished);
}

TEST(PositionFormats, ARecordsQuickTestsAgreeWithTheRules) {
    for (const ScoredPosition& scored : random_scored_games(20)) {
        const BulletRecord record = BulletRecord::of(scored);
        ASSERT_EQ(record.fault(), nullptr);
        ASSERT_EQ(record.in_check(), scored.position.checkers() != 0);
        std::array<std::byte, 24> packed{};
        PieceSquares::pack<Chess>(scored.position, packed.data());
        ASSERT_EQ(record.packed_board(), packed);
    }
}

/// Damage must give an `Error`, or positions that can be played from and written again.
TEST(Fuzz, ScoredPositions) {
    const char* rounds = std::getenv("CHESSRL_FUZZ_ROUNDS");
    auto positions = random_scored_games(4);
    std::erase_if(positions, [](const ScoredPosition& scored) { return scored.position.move_number() % 40 > 2; });
    Random random(4);
    for (const PositionFormat* format : all_formats) {
        const std::string whole = encoded(*format, std::span(positions).first(24));
        std::array<int, 2> counts{};
        for (auto left = parse_unsigned(rounds != nullptr ? rounds : "1000").value_or(0); left > 0; --left) {
            std::string bytes = whole;
            for (std::size_t edits = 1 + random.below(2); edits > 0 && !bytes.empty(); --edits) {
                const std::size_t at = random.below(bytes.size());
                const std::size_t kind = random.below(8);
                if (kind == 0) bytes.resize(at);
                if (kind == 1) bytes.erase(at, random.below(40));
                if (kind == 2) bytes[at] = static_cast<char>(random.below(256));
                if (kind > 2) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
            }
            std::vector<ScoredPosition> read;
            ++counts[refusal([&] { read = decoded(*format, bytes); }) == "(accepted)" ? 0 : 1];
            for (const ScoredPosition& scored : read)
                ASSERT_TRUE(!scored.move ||
                            std::ranges::count(GameState<Chess>(scored.position).legal_moves(), *scored.move) == 1);
            ASSERT_EQ(decoded(bullet_format, encoded(bullet_format, read)).size(), read.size());
        }
        EXPECT_THAT(counts, testing::Each(testing::Gt(10))) << format->name;
    }
}

TEST(Conversion, AShuffleOnDiskMakesEveryOrderEquallyLikely) {
    const Scratch folder;
    write_numbered(folder / "in.bf", 0, 4);
    std::map<std::vector<int>, int> orders;
    for (std::uint64_t seed = 0; seed < 240; ++seed) {
        convert_positions({.inputs = {folder / "in.bf"},
                           .out = folder / "out.bf",
                           .order = ConversionOptions::Order::shuffled,
                           .seed = seed,
                           .memory_bytes = 130,
                           .force = true});  // runs of three and one
        ++orders[numbers_of(positions_in(folder / "out.bf"))];
    }
    double chi_squared = 0;
    for (const auto& [order, count] : orders) chi_squared += (count - 10) * (count - 10) / 10.0;
    EXPECT_EQ(orders.size(), 24);
    EXPECT_LT(chi_squared, 49.7);  // passed by chance once in a thousand
}

TEST(TrainingPositions, EachEpochHasEveryTrainingPositionOnceInANewOrder) {
    const Scratch folder;
    write_numbered(folder / "a.bf", 0, 7001);
    write_numbered(folder / "b.txt.zst", 7001, 5000);
    write_numbered(folder / "c.bf", 12001, 8000);
    const std::vector paths{folder / "a.bf", folder / "b.txt.zst", folder / "c.bf"};
    const TrainingPositions::Options options{.filter = {.max_score = 9500}, .validation = 1500, .buffer = 3000};
    TrainingPositions positions(paths, options);
    EXPECT_EQ(positions.skipped(), 1000);
    EXPECT_EQ(positions.validation().size(), 1488);

    Executor serial;
    std::vector<BulletRecord> stream(2 * positions.size());
    positions.read(0, stream, serial);
    const std::array epochs{numbers_of(std::span(stream).first(positions.size())),
                            numbers_of(std::span(stream).last(positions.size()))};
    EXPECT_NE(epochs[0], epochs[1]);
    for (const std::vector<int>& epoch : epochs) {
        std::set<int> seen(epoch.begin(), epoch.end());
        for (const int number : numbers_of(positions.validation())) seen.insert(number);
        EXPECT_EQ(seen.size(), 19001);
        EXPECT_EQ(std::pair(*seen.begin(), *seen.rbegin()), std::pair(500, 19500));
        // Neighbours in the stream are seldom neighbours in the files, and rise as often as they fall.
        int near = 0;
        int rises = 0;
        for (std::size_t i = 1; i < epoch.size(); ++i) {
            near += std::abs(epoch[i] - epoch[i - 1]) < 16 ? 1 : 0;
            rises += epoch[i] > epoch[i - 1] ? 1 : 0;
        }
        EXPECT_LT(near, 200);
        EXPECT_NEAR(rises, 17513 / 2.0, 200);
    }

    // The same positions in one file give the same stream, from any place in it and on any threads.
    convert_positions({.inputs = paths, .out = folder / "all.bf", .reading = {.filter = options.filter}});
    TrainingPositions joined(std::array{folder / "all.bf"}, options);
    EXPECT_EQ(joined.sha256(), positions.sha256());
    ThreadExecutor threads(3);
    for (const std::size_t first : {30'000, 17'000, 5}) {
        std::vector<BulletRecord> batch(4000);
        joined.read(first, batch, threads);
        EXPECT_TRUE(std::ranges::equal(batch, std::span(stream).subspan(first, batch.size())));
    }
}

TEST(TrainingPositions, BlocksGrowWithTheDataAndLoseNothing) {
    const Scratch folder;
    write_numbered(folder / "a.bf", 0, 20'001);
    const std::vector paths(110, folder / "a.bf");  // more than the smallest blocks may hold
    TrainingPositions positions(paths, {.filter = {.max_score = 9999}, .validation = 50'000, .buffer = 500'000});
    std::vector<BulletRecord> epoch(positions.size());
    Executor serial;
    positions.read(positions.size(), epoch, serial);
    std::vector<int> counts(19'999);
    for (const auto part : {std::span<const BulletRecord>(epoch), positions.validation()}) {
        for (const BulletRecord& record : part) ++counts.at(record.score + 9999);
    }
    EXPECT_EQ(std::ranges::count(counts, 110), std::ssize(counts));
}

TEST(TrainingPositions, TinyAndDamagedFiles) {
    const Scratch folder;
    write_numbered(folder / "a.bf", 0, 3);
    TrainingPositions tiny(std::array{folder / "a.bf"}, {.validation = 100});
    std::vector<BulletRecord> batch(9);
    Executor serial;
    tiny.read(0, batch, serial);
    EXPECT_THAT(numbers_of(batch), testing::UnorderedElementsAre(0, 0, 0, 1, 1, 1, 2, 2, 2));

    const auto open = [&](const std::string& bytes) {
        replace_file(folder / "bad.bf", bytes);
        return TrainingPositions(std::array{folder / "bad.bf"}, {}).size();
    };
    EXPECT_REFUSED(open(contents(folder / "a.bf").substr(0, 70)), "byte 64: it is truncated");
    EXPECT_REFUSED(open(encoded(viri_format, random_scored_games(1))), "it seems to be viriformat");
    EXPECT_REFUSED(open(""), "no scored position");
}

}  // namespace chessrl::test
