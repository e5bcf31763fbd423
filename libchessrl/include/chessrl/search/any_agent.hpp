#pragma once

#include <chessrl/games/any_game.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/search/agent.hpp>

namespace chessrl {

/// A `Decision` with its line as text.
struct AnyDecision {
    std::vector<std::string> line;
    int score;
    int depth;
    std::uint64_t nodes;
    double seconds;
};

/// An agent for one of the library's games, for callers that name it at run time.
class AnyAgent {
public:
    /// Plays a model in one of the `ways_to_play`.
    AnyAgent(const Model& model, std::string_view way, const AgentOptions& options = {});
    template <Game G>
    explicit AnyAgent(std::unique_ptr<Agent<G>> agent) : agent_(Owned<G>{std::move(agent)}) {}

    void new_game(std::uint64_t seed);
    /// Throws if it is another game, or there is no legal move.
    AnyDecision choose(const AnyGame& game, const Limits& limits);

private:
    template <Game G>
    struct Owned {
        std::unique_ptr<Agent<G>> agent;
    };

    PerGame<Owned> agent_;
};

}  // namespace chessrl
