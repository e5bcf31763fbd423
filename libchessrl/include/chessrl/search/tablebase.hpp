#pragma once

#include <chessrl/search/detail/agent.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace chessrl {

/// Solved endings. The search asks only after an irreversible move, so a virtual call costs it little.
template <Game G>
class Tablebase {
public:
    struct RootMove {
        typename G::Move move;
        /// What it leads to for the mover: 1, 0 or -1.
        int result = 0;
        /// The moves of the highest rank keep the best result in reach. A better result has a higher rank.
        int rank = 0;
    };

    struct RootMoves {
        /// One for each of the request's candidates.
        std::vector<RootMove> moves;
        /// Whether any choice among the moves of the highest rank, move after move, leads to their result.
        bool ensure_progress = false;
    };

    virtual ~Tablebase() = default;

    /// The mover's result under best play, as 1, 0 or -1, if the position is known. Any thread may ask.
    [[nodiscard]] virtual std::optional<int> probe(const typename G::Position& position) const = 0;
    /// Ranks the request's candidates, if its position is known. Only one thread may ask at a time.
    [[nodiscard]] virtual std::optional<RootMoves> probe_root(const Request<G>& request) const = 0;
};

namespace detail {

/// Puts a decision's lines in the order of the tables' ranks, keeps the first `lines`, and gives each the known result
/// as its score, unless it has found a mate.
template <Game G>
Decision<G> ranked_by_tables(Decision<G> decision, const typename Tablebase<G>::RootMoves& known, std::size_t lines) {
    using RootMove = typename Tablebase<G>::RootMove;
    const auto entry_of = [&](const Decision<G>& line) {
        return *std::ranges::find(known.moves, line.best(), &RootMove::move);
    };
    // Lines of the same rank stay in the search's order.
    std::multimap<int, Decision<G>, std::greater<>> by_rank;
    const std::vector<Decision<G>> others = std::exchange(decision.others, {});
    by_rank.emplace(entry_of(decision).rank, decision);
    for (const Decision<G>& other : others) by_rank.emplace(entry_of(other).rank, other);
    // A search that was cut short may have no line yet for any of the best moves.
    const RootMove top = std::ranges::max(known.moves, {}, &RootMove::rank);
    if (!by_rank.contains(top.rank)) by_rank.emplace(top.rank, Decision<G>::of(top.move));

    std::vector<Decision<G>> found;
    for (const auto& ranked : by_rank) {
        if (found.size() == lines) break;
        Decision<G>& line = found.emplace_back(ranked.second);
        const int result = entry_of(line).result;
        if (is_mate(line.score) && line.score * result > 0) continue;
        line.score = result * tablebase_score;
        line.is_lower_bound = false;
    }
    decision.line = found[0].line;
    decision.score = found[0].score;
    decision.is_lower_bound = found[0].is_lower_bound;
    decision.others.assign(found.begin() + 1, found.end());
    decision.tablebase_hits += known.moves.size();
    return decision;
}

}  // namespace detail

/// The agent's choice with the help of the request's tablebase. In a known position it chooses among the best moves,
/// and further lines go on to the worse ones. Each score is the known result unless the agent finds a mate.
template <Game G>
Decision<G> choose_with_tablebase(Agent<G>& agent, Request<G> request) {
    const auto known = request.tablebase != nullptr ? request.tablebase->probe_root(request) : std::nullopt;
    if (!known) return agent.choose(request);

    // A move is worth a search if too few outrank it to fill the lines.
    const int lines = request.lines;
    std::vector<typename G::Move> searched;
    int best_moves = 0;
    for (const auto& entry : known->moves) {
        const auto better = std::ranges::count_if(known->moves, [&](auto other) { return other.rank > entry.rank; });
        if (better < lines) searched.push_back(entry.move);
        if (better == 0) ++best_moves;
    }
    request.only = searched;
    // The search's order may differ from that of the tables, so with several ranks it must follow every move.
    if (best_moves < lines) request.lines = static_cast<int>(searched.size());

    const auto corrected = [&](const Decision<G>& decision) {
        return detail::ranked_by_tables(decision, *known, lines);
    };
    // Without probes, the search can find the mates behind the known wins.
    if (known->ensure_progress) request.tablebase = nullptr;
    if (request.on_progress)
        request.on_progress = [&, report = request.on_progress](const Decision<G>& so_far) {
            report(corrected(so_far));
        };
    return corrected(agent.choose(request));
}

}  // namespace chessrl
