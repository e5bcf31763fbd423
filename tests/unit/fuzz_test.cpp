// Seeded mutations of good input, for every reader. Each must answer or throw an `Error`; the sanitize preset makes
// anything else fatal. CHESSRL_FUZZ_ROUNDS sets the number of rounds.

#include <sstream>

#include "support.hpp"

namespace chessrl::test {

static std::string mutated(std::string text, Random& random) {
    static const std::vector<std::string> pieces{"[", "]",          "{", "}",  "(",  ")",    "\"",   "\\",
                                                 ";", "%",          "$", "*",  ".",  ":",    "-",    "x",
                                                 "/", ",",          " ", "\n", "\r", "\xC2", "0",    "1",
                                                 "8", "9999999999", "K", "a",  "h",  "O-O",  "e.p.", std::string(1, 0)};
    for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
        const std::size_t at = random.below(text.size() + 1);
        const std::size_t kind = random.below(8);
        if (kind == 0) text.resize(at);
        if (kind == 1) text.insert(at, text.substr(random.below(text.size() + 1), random.below(40)));
        if (kind == 2) text.replace(at, 1, 1, static_cast<char>(random.below(256)));
        if (kind == 3) text.erase(at, random.below(6));
        if (kind > 3) text.replace(at, kind % 2, random.pick(pieces));
    }
    return text;
}

/// Expects that some of the inputs that `attempt` makes are taken, and some refused.
static void fuzz(const std::function<void(Random&)>& attempt) {
    const char* rounds = std::getenv("CHESSRL_FUZZ_ROUNDS");
    Random random(1);
    std::array<int, 2> counts{};
    for (auto left = parse_unsigned(rounds != nullptr ? rounds : "2000").value_or(0); left > 0; --left) {
        try {
            attempt(random);
            ++counts[0];
        } catch (const Error&) {
            ++counts[1];
        }
    }
    EXPECT_THAT(counts, testing::Each(testing::Gt(10)));
}

template <Game G>
static void fuzz_game() {
    std::vector<GameState<G>> games(20);
    for (Random random(2); GameState<G> & game : games)
        play_random_opening(game, static_cast<int>(random.below(50)), random.below(2) == 0, random);
    fuzz([&](Random& random) {
        std::istringstream in(mutated(format_record(random.pick(games), {}) + "{a} (1. e4 $1 (--)) ;b\n", random));
        read_records<G>(in,
                        {[](const auto&, const auto&) {}, [](auto, const std::string& cause) { throw Error(cause); }});
    });
    fuzz([&](Random& random) {
        const auto position =
            parse_position<G>(mutated(G::format_position(random.pick(games).position()), random), random.below(2) == 0);
        perft<G>(position, 2);
        ASSERT_EQ(G::hash(parse_position<G>(G::format_position(position), true)), G::hash(position));
    });
    fuzz([&](Random& random) {
        const GameState<G> game = random.pick(games);
        const auto write =
            random.below(2) == 0 ? G::format_move : +[](const typename G::Position& position, typename G::Move move) {
                return G::record_move(position, move);
            };
        const auto move =
            G::parse_move(game.position(), mutated(write(game.position(), random.pick(game.legal_moves())), random));
        ASSERT_EQ(std::ranges::count(game.legal_moves(), move), 1);
    });
}

TEST(Fuzz, PgnFenAndMoves) { fuzz_game<Chess>(); }

TEST(Fuzz, PdnFenAndMoves) { fuzz_game<Draughts>(); }

TEST(Fuzz, ConnectFour) { fuzz_game<Connect4>(); }

TEST(Fuzz, Puzzles) {
    fuzz([](Random& random) {
        std::istringstream in(
            mutated("PuzzleId,FEN,Moves,Rating\na,6k1/5ppp/8/8/8/8/8/3R2K1 b - - 0 1,g8h8 "
                    "d1d8,900\n6k1/5ppp/8/8/8/8/8/3R2K1 w - - bm Rd8#; id \"b\";\n",
                    random));
        PuzzleReader puzzles(in);
        score_puzzles(GreedyPlayer{}, puzzles, {.threads = 1});
    });
}

TEST(Fuzz, LayerGraphs) {
    const GameEncodings encodings = GameEncodings::of<Draughts>();
    std::vector<std::string> graphs;
    for (const std::string& name : network_names())
        graphs.push_back(make_network(encodings, {name, {2}, 1}, Random(1))->graph());
    fuzz([&](Random& random) {
        const Model model = make_graph_network(encodings, mutated(random.pick(graphs), random), Random(1))->model();
        ASSERT_EQ(model_predictors<Draughts>(model)()->logits(std::array{Draughts::start()}).size(), 1);
    });
}

/// A damaged file fails its checksum, so these are whole files with tensors and names that do not fit.
TEST(Fuzz, Models) {
    const GameEncodings encodings = GameEncodings::of<Draughts>();
    const auto resnet = make_network(encodings, {"resnet", {2}, 1}, Random(1));
    std::vector models{
        resnet->model(), ProgrammedLearner<Draughts>({"v1"}).model(),
        Nnue(encodings.pieces, {.hidden = 2, .linear_path = false, .output_buckets = 2, .layers = {2}}, Random(1))
            .model()};
    for (const std::string& name : std::vector<std::string>{"actor-critic", "nnue", "value-cnn", resnet->graph()})
        models.push_back(make_network(encodings, {name, {2}}, Random(1))->model());
    fuzz([&](Random& random) {
        Model model = random.pick(models);
        auto& tensors = model.file.tensors;
        const auto pick = [&] { return std::next(tensors.begin(), static_cast<int>(random.below(tensors.size()))); };
        const std::size_t kind = random.below(8);
        if (kind == 0) tensors.erase(pick());
        if (kind == 1) pick()->second = pick()->second;
        if (kind == 2) model.architecture = random.pick(models).architecture;
        if (kind == 3) model.encoding = random.pick(models).encoding;
        if (kind == 4) model.plays = random.pick(std::array{"mcts", "policy", "alphabeta", "afterstate"});
        if (StoredTensor& tensor = pick()->second; kind > 5) {
            auto bytes = std::make_shared<Bytes>(*tensor.bytes);
            (*bytes)[random.below(bytes->size())] = static_cast<std::byte>(random.below(256));
            tensor.bytes = bytes;
        }
        std::istringstream in(kind == 5 ? mutated(bytes_of(model), random) : bytes_of(model));
        const GameState<Draughts> game;
        const auto agent = PlayerSpec(Model::read(in), "").player<Draughts>().make_agent({.hash_bytes = 1 << 12});
        ASSERT_EQ(std::ranges::count(game.legal_moves(), agent->choose({game, {.nodes = 10}}).best()), 1);
    });
}

}  // namespace chessrl::test
