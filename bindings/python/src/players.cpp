#include "players.hpp"

#include "predictors.hpp"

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

/// Another agent, whose faults lose it the game, as those of an outside engine do.
template <Game G>
class ForfeitingAgent final : public Agent<G> {
public:
    ForfeitingAgent(AgentFactory<G> make, AgentOptions options)
        : make_(std::move(make)), options_(std::move(options)) {}

    /// A fault may have left the last game's agent in the middle of a search.
    void new_game(std::uint64_t seed) override {
        agent_ = make_(options_);
        agent_->new_game(seed);
    }
    Decision<G> choose(const Request<G>& request) override {
        try {
            return agent_->choose(request);
        } catch (const py::error_already_set& error) {
            const py::gil_scoped_acquire locked;
            if (!error.matches(PyExc_Exception)) throw;  // such as SystemExit
            throw Forfeit("raised " + one_line(split(error.what(), '\n')[0]));
        } catch (const Error& error) {
            throw Forfeit(fmt::format("failed ({})", error.what()));
        }
    }

private:
    AgentFactory<G> make_;
    AgentOptions options_;
    std::unique_ptr<Agent<G>> agent_;
};

/// The same player, but a fault in its Python function forfeits one game and does not reach the caller.
Contender forfeiting(const Contender& contender) {
    if (!contender.function) return contender;
    const auto agents = [spec = contender.spec](std::string_view game) {
        return with_built_in_game(game, [&]<class G>(G) -> std::any {
            return AgentFactory<G>([make = spec.player<G>().make_agent](const AgentOptions& options) {
                return std::make_unique<ForfeitingAgent<G>>(make, options);
            });
        });
    };
    return {PlayerSpec(agents, contender.spec.name(), contender.spec.way()), contender.function};
}

Contender function_player(const std::string& name, const py::function& function) {
    const auto agents = [borrowed = py::handle(function)](std::string_view game) {
        return with_built_in_game(game, [&]<class G>(G) -> std::any {
            return AgentFactory<G>(
                [borrowed](const AgentOptions&) { return std::make_unique<FunctionAgent<G>>(borrowed); });
        });
    };
    return {PlayerSpec(agents, name, "function"), function};
}

/// With an encoding the function takes arrays, and otherwise boards.
Contender mcts_player(const py::function& function, const std::optional<std::string>& encoding,
                      const std::string& action_space, const SettingValues& given) {
    MctsOptions options;
    assign(options.describe(), given);
    const auto agents = [=, borrowed = py::handle(function)](std::string_view game) {
        return with_built_in_game(game, [&]<class G>(G) -> std::any {
            PredictorFactory<G> make = [borrowed] { return std::make_unique<BoardPredictor<G>>(borrowed); };
            if (encoding) {
                make = [borrowed, format = ArrayFormat(game, *encoding, action_space)] {
                    return std::make_unique<ArrayPredictor<G>>(borrowed, format);
                };
            }
            return mcts_agents<G>(make, options);
        });
    };
    return {PlayerSpec(agents, "mcts", "mcts"), function};
}

/// A forked child has copies of its parent's pipes to engines, and must neither use nor close them.
std::shared_ptr<SpareAgents> spares_of(Contender& contender) {
    const pid_t self = ::getpid();
    if (std::exchange(contender.owner, self) != self) {
        contender.spares = {new SpareAgents, [self](const SpareAgents* spares) {
                                if (::getpid() == self) delete spares;
                            }};
    }
    return contender.spares;
}

py::tuple choose(Contender& contender, const AnyGame& game, const GivenLimits& given, std::uint64_t seed,
                 const SearchSignals& stop) {
    constexpr std::size_t largest_table = 4 << 20;
    const Limits limits = limits_of(given, stop);
    const std::size_t table = limits.nodes > 0
                                  ? hash_bytes_for(std::min<std::uint64_t>(limits.nodes, largest_table), largest_table)
                                  : largest_table;
    const SpareAgents::Kind kind{game->name(), contender.spec.way() == "alphabeta" || contender.spec.way() == "material"
                                                   ? std::bit_ceil(table)
                                                   : largest_table};
    const AnyDecision decision = released([&, own = game, spares = spares_of(contender)] {
        std::optional<AnyAgent> agent = spares->take(kind);
        if (!agent) agent = find_game(kind.first).agent(contender.spec, {.hash_bytes = kind.second});
        agent->new_game(seed);
        AnyDecision chosen = agent->choose(own, limits);
        // An agent that has thrown, or was stopped, may be in the middle of a search.
        if (!limits.stopped()) spares->put_back(kind, std::move(*agent));
        return chosen;
    });
    return py::make_tuple(decision.line, score_to_value(decision.score), decision.score,
                          is_decisive(decision.score) ? std::optional(moves_to_mate(decision.score)) : std::nullopt,
                          decision.depth, decision.nodes);
}

}  // namespace

std::optional<AnyAgent> SpareAgents::take(const Kind& kind) {
    const std::scoped_lock lock(mutex_);
    auto found = agents_.extract(kind);
    return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

void SpareAgents::put_back(const Kind& kind, AnyAgent agent) {
    const std::scoped_lock lock(mutex_);
    agents_.emplace(kind, std::move(agent));
}

void bind_players(py::module_& module) {
    py::class_<Contender>(module, "Player")
        .def_static("named", [](const std::string& text) { return Contender{PlayerSpec(text)}; })
        .def_static("of_model",
                    [](const std::string& name, Model model, const std::string& way) {
                        model.plays = way;
                        const PlayerSpec spec(model, name);
                        find_game(model.game).check_player(spec);
                        return Contender{spec};
                    })
        .def_static("of_function", function_player)
        .def_static("mcts", mcts_player)
        .def("set_option", [](Contender& contender, const std::string& text) { contender.spec.set_option(text); })
        .def("name", [](const Contender& contender) { return text_of(contender.spec.name()); })
        .def("way", [](const Contender& contender) { return contender.spec.way(); })
        .def("searches",
             [](const Contender& contender) { return contender.spec.effort() != PlayerKind::Effort::no_search; })
        .def("obeys_limits",
             [](const Contender& contender) { return contender.spec.effort() == PlayerKind::Effort::limits; })
        .def("model", [](const Contender& contender) { return contender.spec.model(); })
        .def("game", [](const Contender& contender) { return contender.spec.game(); })
        .def("check",
             [](const Contender& contender, std::string_view game) { find_game(game).check_player(contender.spec); })
        .def("forfeiting", forfeiting)
        .def("choose", choose);
}

}  // namespace chessrl::python
