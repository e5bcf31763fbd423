#pragma once

#include <chessrl/search/detail/agent.hpp>

namespace chessrl {

/// A handicap that gives a person an even game. Its Elo is that of the bundled chess model under it, on the scale
/// that docs/engine.md describes. Other models and games get the same handicap, and so another strength.
struct Level {
    static constexpr int lowest_elo = 400;
    static constexpr int highest_elo = 2800;
    /// Between the levels that were measured, and that menus offer.
    static constexpr int elo_step = 200;

    /// Throws if the Elo is out of range.
    explicit Level(int elo);
    Level(std::uint64_t nodes, float oversight) : nodes(nodes), oversight(oversight) {}

    /// The soft limit of a search, or 0 for none.
    std::uint64_t nodes;
    /// The chance that the player does not consider a legal move at all.
    float oversight;
};

/// Another agent, held to a level. Its seed varies its games.
template <Game G>
class LevelAgent final : public Agent<G> {
public:
    LevelAgent(std::unique_ptr<Agent<G>> agent, Level level) : agent_(std::move(agent)), level_(level) {}

    void new_game(std::uint64_t seed) override {
        agent_->new_game(seed);
        random_ = Random(mix64(seed));
    }

    Decision<G> choose(const Request<G>& request) override {
        const auto candidates = request.candidates();
        typename G::MoveList noticed;
        for (const auto move : candidates) {
            if (random_.uniform() >= level_.oversight) noticed.push_back(move);
        }
        if (noticed.empty()) noticed.push_back(random_.pick(candidates));

        Request<G> limited = request;
        if (noticed.size() < candidates.size()) limited.only = noticed;
        if (level_.nodes == 0) return agent_->choose(limited);
        const auto lower = [](std::uint64_t& limit, std::uint64_t to) { limit = limit > 0 ? std::min(limit, to) : to; };
        lower(limited.limits.soft_nodes, level_.nodes / 2 + random_.below(level_.nodes) + 1);
        lower(limited.limits.nodes, 4 * level_.nodes + 200);
        return agent_->choose(limited);
    }

    void after_move() override { agent_->after_move(); }

private:
    std::unique_ptr<Agent<G>> agent_;
    Level level_;
    Random random_;
};

template <Game G>
AgentFactory<G> at_level(const AgentFactory<G>& make_agent, Level level) {
    return [=](const AgentOptions& options) { return std::make_unique<LevelAgent<G>>(make_agent(options), level); };
}

}  // namespace chessrl
