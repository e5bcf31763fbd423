#pragma once

#include <chessrl/search/agent.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace chessrl {

/// Solved endings. The search asks only after an irreversible move, so a virtual call costs it little.
template <Game G>
class Tablebase {
public:
    struct RootMoves {
        /// The moves that keep the best result in reach.
        std::vector<typename G::Move> best;
        /// That result for the mover: 1, 0 or -1.
        int result = 0;
        /// Whether any choice among such moves, move after move, leads to that result.
        bool ensure_progress = false;
    };

    virtual ~Tablebase() = default;

    /// The mover's result under best play, as 1, 0 or -1, if the position is known. Any thread may ask.
    [[nodiscard]] virtual std::optional<int> probe(const typename G::Position& position) const = 0;
    /// Chooses among the request's candidates, if its position is known. Only one thread may ask at a time.
    [[nodiscard]] virtual std::optional<RootMoves> probe_root(const Request<G>& request) const = 0;
};

/// The agent's choice with the help of the request's tablebase. In a known position it chooses among the best moves,
/// and its score is the known result unless it finds a mate.
template <Game G>
Decision<G> choose_with_tablebase(Agent<G>& agent, Request<G> request) {
    const auto known = request.tablebase != nullptr ? request.tablebase->probe_root(request) : std::nullopt;
    if (!known) return agent.choose(request);

    const auto corrected = [&, hits = request.candidates().size()](Decision<G> decision) {
        const auto correct = [&](Decision<G>& line) {
            if (is_mate(line.score) && line.score * known->result > 0) return;
            line.score = known->result * tablebase_score;
            line.is_lower_bound = false;
        };
        correct(decision);
        std::ranges::for_each(decision.others, correct);
        decision.tablebase_hits += hits;
        return decision;
    };
    request.only = known->best;
    // Without probes, the search can find the mates behind the known wins.
    if (known->ensure_progress) request.tablebase = nullptr;
    if (request.on_progress)
        request.on_progress = [&, report = request.on_progress](const Decision<G>& so_far) {
            report(corrected(so_far));
        };
    return corrected(agent.choose(request));
}

}  // namespace chessrl
