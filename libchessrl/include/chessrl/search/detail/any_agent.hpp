#pragma once

#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/search/detail/analysis.hpp>
#include <chessrl/search/detail/levels.hpp>
#include <chessrl/search/detail/model_agents.hpp>
#include <chessrl/search/tablebase.hpp>

#include <any>

namespace chessrl {

/// A `Decision` with its line as text.
struct AnyDecision {
    std::vector<std::string> line{};
    int score = 0;
    int depth = 0;
    std::uint64_t nodes = 0;
    double seconds = 0;
    std::vector<AnyDecision> others{};
    bool is_lower_bound = false;
    int selective_depth = 0;
    int hash_fill = 0;
    std::uint64_t tablebase_hits = 0;

    template <Game G>
    static AnyDecision of(const typename G::Position& position, const Decision<G>& decision) {
        AnyDecision any{format_line<G>(position, decision.line),
                        decision.score,
                        decision.depth,
                        decision.nodes,
                        decision.seconds,
                        {},
                        decision.is_lower_bound,
                        decision.selective_depth,
                        decision.hash_fill,
                        decision.tablebase_hits};
        for (const Decision<G>& other : decision.others) any.others.push_back(of<G>(position, other));
        return any;
    }
};

/// A `Request` with its moves as text.
struct AnyRequest {
    const AnyGame& game;
    Limits limits{};
    std::span<const std::string> only{};
    std::function<void(const AnyDecision&)> on_progress{};
    int lines = 1;
    /// Empty, or a `const Tablebase<G>*` for the game.
    std::any tablebase{};
};

/// An agent of any game, for callers that name one at run time.
class AnyAgent {
public:
    /// Plays a model of any game of the catalog, in one of the `ways_to_play`, and perhaps held to a level.
    AnyAgent(const Model& model, const PlayStyle& style, const AgentOptions& options = {},
             std::optional<Level> level = {});
    AnyAgent(const Model& model, std::string_view way, const AgentOptions& options = {})
        : AnyAgent(model, PlayStyle(model, way), options) {}

    template <Game G>
    explicit AnyAgent(std::unique_ptr<Agent<G>> typed) : agent_(std::make_shared<Typed<G>>(std::move(typed))) {}

    void new_game(std::uint64_t seed) { agent_->new_game(seed); }
    void after_move() { agent_->after_move(); }
    /// These throw if it is another game, or there is no legal move.
    AnyDecision choose(const AnyRequest& request) { return agent_->choose(request); }
    AnyDecision choose(const AnyGame& game, const Limits& limits) { return choose({game, limits}); }
    /// As `best_decisions`.
    std::vector<AnyDecision> rank(const AnyGame& game, const Limits& limits, std::size_t count) {
        return agent_->rank(game, limits, count);
    }

private:
    struct Untyped {
        virtual ~Untyped() = default;
        virtual void new_game(std::uint64_t seed) = 0;
        virtual void after_move() = 0;
        virtual AnyDecision choose(const AnyRequest& request) = 0;
        virtual std::vector<AnyDecision> rank(const AnyGame& game, const Limits& limits, std::size_t count) = 0;
    };

    template <Game G>
    struct Typed final : Untyped {
        explicit Typed(std::unique_ptr<Agent<G>> agent) : agent(std::move(agent)) {}

        static const GameState<G>& playable(const AnyGame& game) {
            const GameState<G>& state = game.as<G>();
            if (state.legal_moves().empty()) fail("there is no legal move: {}", state.outcome().reason);
            return state;
        }

        void new_game(std::uint64_t seed) override { agent->new_game(seed); }
        void after_move() override { agent->after_move(); }
        AnyDecision choose(const AnyRequest& any) override {
            const GameState<G>& state = playable(any.game);
            std::vector<typename G::Move> only;
            for (const std::string& move : any.only) only.push_back(G::parse_move(state.position(), move));
            Request<G> request{state, any.limits, only, {}, any.lines};
            if (any.on_progress)
                request.on_progress = [&](const Decision<G>& so_far) {
                    any.on_progress(AnyDecision::of<G>(state.position(), so_far));
                };
            if (any.tablebase.has_value()) request.tablebase = std::any_cast<const Tablebase<G>*>(any.tablebase);
            return AnyDecision::of<G>(state.position(), choose_with_tablebase(*agent, request));
        }
        std::vector<AnyDecision> rank(const AnyGame& game, const Limits& limits, std::size_t count) override {
            const GameState<G>& state = playable(game);
            std::vector<AnyDecision> ranked;
            for (const Decision<G>& decision : best_decisions(*agent, state, limits, count))
                ranked.push_back(AnyDecision::of<G>(state.position(), decision));
            return ranked;
        }

        std::unique_ptr<Agent<G>> agent;
    };

    std::shared_ptr<Untyped> agent_;
};

/// The catalog's part that makes a model's agent.
struct ModelAgentMaker {
    AnyAgent (*make)(const Model& model, const PlayStyle& style, const AgentOptions& options,
                     std::optional<Level> level);

    template <Game G>
    static ModelAgentMaker of() {
        return {
            [](const Model& model, const PlayStyle& style, const AgentOptions& options, std::optional<Level> level) {
                const AgentFactory<G> agents = model_agents<G>(model, style);
                return AnyAgent((level ? at_level(agents, *level) : agents)(options));
            }};
    }
};

extern template std::deque<ModelAgentMaker>& detail::game_parts<ModelAgentMaker>();

}  // namespace chessrl
