#pragma once

#include <chessrl/games/catalog.hpp>
#include <chessrl/models/predictor.hpp>
#include <chessrl/search/agent.hpp>
#include <chessrl/search/mcts_tree.hpp>

namespace chessrl {

/// Batched PUCT search, for any game and any model with a policy and a value. It keeps the part of its tree that the
/// game has gone into. A node is one playout, and a depth of N stands for 32 N^2 of them. Under those limits it is
/// deterministic.
template <Game G>
class Mcts final : public Agent<G> {
public:
    explicit Mcts(std::unique_ptr<Predictor<G>> predictor, const MctsOptions& options = {})
        : predictor_(std::move(predictor)), tree_(options), paths_(std::max<std::size_t>(options.batch, 1)) {}

    void new_game(std::uint64_t /*seed*/) override { reusable_ = false; }

    Decision<G> choose(const Request<G>& request) override {
        const Limits& limits = request.limits;
        SearchBudget budget(limits);
        move_root(request);
        if (const auto win = winning_move(request.game.position(), root_moves_))
            return Decision<G>::of(*win, win_score - 1);

        std::uint64_t most = limits.nodes > 0 ? limits.nodes : UINT32_MAX / 2;
        if (limits.depth > 0) most = std::min(most, nodes_at(limits.depth));
        if (limits.clock && root_moves_.size() == 1) most = 1;
        std::uint64_t nodes = 0;
        for (int depth = 1;;) {
            nodes += play_batch(most - nodes);
            if (nodes >= most || tree_.solved() || tree_.full() || !budget.allows_iteration(nodes, 4)) break;
            if (nodes < nodes_at(depth)) continue;
            if (request.on_progress) request.on_progress(decision(nodes, budget));
            ++depth;
        }
        return decision(nodes, budget);
    }

    /// The playouts in the tree, with those kept from earlier moves.
    [[nodiscard]] std::uint32_t visits() const { return tree_.visits(); }

private:
    using Position = typename G::Position;
    using MoveList = typename G::MoveList;

    static std::uint64_t nodes_at(std::uint64_t depth) { return 32 * depth * depth; }

    static std::optional<typename G::Move> winning_move(const Position& position, const MoveList& moves) {
        for (const auto move : moves) {
            const Position next = G::play(position, move);
            if (G::count_moves(next) == 0 &&
                G::outcome_without_moves(next).result == win_for(G::side_to_move(position)))
                return move;
        }
        return std::nullopt;
    }

    /// Keeps the tree if the request's game goes on from the last one's.
    void move_root(const Request<G>& request) {
        const std::span played = request.game.moves();
        const bool goes_on = reusable_ && request.only.empty() && played.size() >= root_.moves().size() &&
                             G::format_position(root_.start()) == G::format_position(request.game.start()) &&
                             std::ranges::equal(root_.moves(), played.first(root_.moves().size()));
        std::vector<std::uint32_t> steps;
        for (const auto move : played.subspan(goes_on ? root_.moves().size() : played.size())) {
            const MoveList moves = root_.legal_moves();
            steps.push_back(static_cast<std::uint32_t>(std::ranges::find(moves, move) - moves.begin()));
            root_.play(move);
        }
        if (goes_on && tree_.has_root()) {
            tree_.descend(steps);
        } else {
            tree_.clear();
        }
        root_ = request.game;
        root_moves_ = request.candidates();
        reusable_ = request.only.empty();
    }

    /// Calls `visit(position, move)` along a line of the tree. Returns its last position, with the moves there.
    Position follow(std::span<const std::uint32_t> line, MoveList& moves, auto visit) const {
        Position position = root_.position();
        moves = root_moves_;
        for (const std::uint32_t index : line) {
            visit(position, moves[index]);
            position = G::play(position, moves[index]);
            moves.clear();
            G::legal_moves(position, moves);
        }
        return position;
    }

    /// The score of a leaf that needs no network. A position that comes a second time counts as a draw.
    std::optional<int> exact_score(const Position& position, const MoveList& moves) const {
        if (moves.empty())
            return win_score * reward(G::outcome_without_moves(position).result, G::side_to_move(position));
        const std::size_t reach = std::min<std::size_t>(G::reversible_plies(position), earlier_.size());
        if (G::rule_draw(position) != nullptr ||
            std::ranges::count(std::span(earlier_).last(reach), G::hash(position)) > 0)
            return 0;
        return winning_move(position, moves) ? std::optional(win_score - 1) : std::nullopt;
    }

    /// Returns the playouts done, from 1 to `most`. A small tree takes small batches, since they lack its guidance.
    std::size_t play_batch(std::uint64_t most) {
        const auto size = std::min<std::size_t>({most, paths_.size(), 1 + tree_.visits() / 8});
        const std::uint32_t visits_before = tree_.visits();
        std::size_t asked = 0;
        std::size_t busy = 0;
        MoveList moves;
        for (std::size_t tries = 0; tries < size && (tries == 0 || !tree_.solved()); ++tries) {
            MctsTree::Path& path = paths_[asked];
            const MctsTree::Leaf leaf = tree_.select(path);
            if (leaf == MctsTree::Leaf::busy) std::swap(path, paths_[size - ++busy]);
            if (leaf != MctsTree::Leaf::fresh) continue;
            earlier_.assign(root_.earlier().begin(), root_.earlier().end());
            const Position position =
                follow(path.moves, moves, [&](const Position& before, auto) { earlier_.push_back(G::hash(before)); });
            if (const auto score = path.moves.empty() ? std::nullopt : exact_score(position, moves)) {
                tree_.close(path, *score);
            } else {
                predictor_->add(position, moves);
                ++asked;
            }
        }
        for (std::size_t i = 1; i <= busy; ++i) tree_.abandon(paths_[size - i]);
        if (asked > 0) {
            const Predictions& answers = predictor_->run();
            for (std::size_t i = 0; i < asked; ++i) tree_.expand(paths_[i], answers.probabilities(i), answers.value(i));
        }
        return tree_.visits() - visits_before;
    }

    Decision<G> decision(std::uint64_t nodes, const SearchBudget& budget) const {
        Decision<G> decision{
            .line = {}, .score = tree_.score(), .depth = 1, .nodes = nodes, .seconds = budget.seconds()};
        while (nodes_at(decision.depth + 1) <= nodes) ++decision.depth;
        const std::vector<std::uint32_t> line = tree_.best_line();
        MoveList moves;
        follow(std::span(line).first(std::min<std::size_t>(line.size(), max_ply)), moves,
               [&](const Position&, auto move) { decision.line.push_back(move); });
        return decision;
    }

    std::unique_ptr<Predictor<G>> predictor_;
    MctsTree tree_;
    std::vector<MctsTree::Path> paths_;
    GameState<G> root_;
    MoveList root_moves_;
    bool reusable_ = false;
    std::vector<std::uint64_t> earlier_;
};

/// Searches on any policy and value, each with a predictor of its own.
template <Game G>
AgentFactory<G> mcts_agents(const PredictorFactory<G>& make, const MctsOptions& options = {}) {
    return [make, options](const AgentOptions&) { return std::make_unique<Mcts<G>>(make(), options); };
}

template <Game G>
AgentFactory<G> mcts_agents(const Model& model, const MctsOptions& options = {}) {
    return mcts_agents<G>(policy_predictors<G>(model), options);
}

#define CHESSRL_DECLARE(G)                                                                          \
    extern template AgentFactory<G> mcts_agents<G>(const PredictorFactory<G>&, const MctsOptions&); \
    extern template AgentFactory<G> mcts_agents<G>(const Model&, const MctsOptions&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
