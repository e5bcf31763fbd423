#include <chessrl/match/match.hpp>
#include <chessrl/match/player_spec.hpp>
#include <chessrl/search/any_agent.hpp>

#include "support.hpp"

namespace chessrl::python {
namespace {

/// Asks a Python function for each move.
template <Game G>
class FunctionAgent final : public Agent<G> {
public:
    explicit FunctionAgent(py::handle function) : function_(function) {}

    void new_game(std::uint64_t /*seed*/) override {}
    Decision<G> choose(const Request<G>& request) override {
        const py::gil_scoped_acquire locked;
        const auto move = py::cast<std::string>(function_(AnyGame(request.game)));
        return Decision<G>::of(
            in_context("the player's function", [&] { return G::parse_move(request.game.position(), move); }));
    }

private:
    py::handle function_;
};

/// Asks a Python function about each batch of positions. It answers with all their moves' priors, and their values.
template <Game G>
class FunctionPredictor final : public Predictor<G> {
public:
    explicit FunctionPredictor(py::handle function) : function_(function) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        games_.emplace_back(GameState<G>(position));
        counts_.push_back(moves.size());
    }
    const Predictions& run() override {
        const py::gil_scoped_acquire locked;
        const std::vector<std::size_t> counts = std::exchange(counts_, {});
        const auto [priors, values] =
            py::cast<std::pair<Array<float>, Array<float>>>(function_(std::exchange(games_, {}), counts));
        answers_.clear();
        std::span<const float> rest = values_of(priors);
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (counts[i] > rest.size() || i >= values_of(values).size()) fail("the evaluator's answer is too short");
            answers_.add(rest.first(counts[i]), values_of(values)[i]);
            rest = rest.subspan(counts[i]);
        }
        return answers_;
    }

private:
    py::handle function_;
    std::vector<AnyGame> games_;
    std::vector<std::size_t> counts_;
    Predictions answers_;
};

/// One of the library's players, or a function. Agents only borrow the function, since they live without the GIL.
struct Contender {
    std::string name;
    std::optional<PlayerSpec> spec{};
    py::object function{};
    /// Set if the function evaluates for MCTS, and does not choose moves.
    std::optional<MctsOptions> mcts{};

    template <Game G>
    [[nodiscard]] AgentFactory<G> agents() const {
        const py::handle borrowed = function;
        if (spec) return spec->player<G>().make_agent;
        if (mcts)
            return mcts_agents<G>(
                PredictorFactory<G>([borrowed] { return std::make_unique<FunctionPredictor<G>>(borrowed); }), *mcts);
        return [borrowed](const AgentOptions&) { return std::make_unique<FunctionAgent<G>>(borrowed); };
    }
    template <Game G>
    [[nodiscard]] Player<G> player() const {
        return {name, agents<G>()};
    }
};

/// Depth, nodes and milliseconds.
using GivenLimits = std::tuple<int, std::uint64_t, std::int64_t>;

Limits limits_of(const GivenLimits& given, const SearchSignals& stop) {
    const auto [depth, nodes, movetime] = given;
    return {.depth = depth, .nodes = nodes, .movetime = movetime, .signals = &stop};
}

py::tuple choose(const Contender& contender, const AnyGame& game, const GivenLimits& limits, std::uint64_t seed,
                 const SearchSignals& stop) {
    const AnyDecision decision = released([&, own = game] {
        return with_game(own->name(), [&]<class G>(G) {
            AnyAgent agent(contender.agents<G>()({.hash_bytes = 4 << 20}));
            agent.new_game(seed);
            return agent.choose(own, limits_of(limits, stop));
        });
    });
    return py::make_tuple(decision.line, score_to_value(decision.score), decision.score,
                          is_decisive(decision.score) ? std::optional(moves_to_mate(decision.score)) : std::nullopt,
                          decision.depth, decision.nodes);
}

py::tuple play_match(const Contender& first, const Contender& second, std::string_view game, int pairs,
                     const GivenLimits& limits, const std::optional<std::string>& clock, const std::string& openings,
                     bool chess960, std::uint64_t seed, int threads, const py::function& on_game,
                     const py::function& on_warning, const SearchSignals& stop) {
    const auto tell = [](const py::function& listener, const std::string& text) {
        const py::gil_scoped_acquire locked;
        listener(text_of(text));
    };
    const MatchOptions options{
        .pairs = pairs,
        .limits = limits_of(limits, stop),
        .time_control = clock ? std::optional(TimeControl::parse(*clock)) : std::nullopt,
        .openings = openings,
        .chess960 = chess960,
        .seed = seed,
        .threads = threads,
        .on_game = [&](const MatchGame& played, const MatchResult&) { tell(on_game, played.record); },
        .on_warning = [&](const std::string& warning) { tell(on_warning, warning); },
        .stop = &stop.stop};
    const MatchResult result = released([&] {
        return with_game(game, [&]<class G>(G) { return match<G>(first.player<G>(), second.player<G>(), options); });
    });
    return py::make_tuple(result.wins, result.draws, result.losses, result.score(), result.elo(), result.elo_low(),
                          result.elo_high());
}

}  // namespace

void bind_players(py::module_& module) {
    py::class_<Contender>(module, "Player")
        .def_static("named",
                    [](const std::string& text) {
                        const PlayerSpec spec(text);
                        return Contender{spec.name(), spec};
                    })
        .def_static("of_model",
                    [](const std::string& name, Model model, const std::string& way) {
                        model.plays = way;
                        Contender contender{name, PlayerSpec(model, name)};
                        with_game(model.game,
                                  [&]<class G>(G) { std::ignore = contender.agents<G>(); });  // checks the way
                        return contender;
                    })
        .def_static("of_function",
                    [](const std::string& name, const py::function& function) { return Contender{name, {}, function}; })
        .def_static("mcts",
                    [](const std::string& name, const py::function& function, float exploration, std::size_t batch) {
                        return Contender{name, {}, function, MctsOptions{.exploration = exploration, .batch = batch}};
                    })
        .def("game", [](const Contender& contender) { return contender.spec ? contender.spec->game() : std::nullopt; })
        .def("choose", choose);
    module.def("match", play_match);
}

}  // namespace chessrl::python
