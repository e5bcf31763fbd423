#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/search/detail/agent.hpp>
#include <chessrl/search/detail/blend.hpp>

namespace chessrl {

struct SelectiveOptions {
    static constexpr int max_depth = 32;
    static constexpr int usual_quiescence = 8;

    /// The moves to expand: one number for all plies, or one for each. Beyond `depth`, the last one holds.
    std::vector<int> top_n{5};
    int depth = 4;
    double heuristic_weight = 0;
    /// The plies of captures that are played out before the network judges a position.
    int quiescence = 0;

    /// What a model was trained with. If it does not say: the defaults, and for an `nnue` the `usual_quiescence`.
    static SelectiveOptions of(const Model& model);
    void store(Model& model) const;
    /// Throws if a value is out of range, or if the list does not fit the depth.
    void check() const;
    SettingList describe();
    /// Whether a network of this architecture is played by `nnue_scorer`, and not through a predictor.
    [[nodiscard]] bool plays_in_integers(std::string_view architecture) const;
};

/// Scores all of a position's children, expands the best few, and backs their values up by minimax.
///
/// Where the rules end the game, the value is exact. If every expanded move is proven lost, the next ones are expanded
/// too, so a mate that it reports is a mate. A node is a child that was scored. With no limit, or only one of depth,
/// it searches once, and otherwise it deepens step by step.
template <Game G>
class Selective final : public Agent<G> {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;

    /// An interior node whose search has ended.
    struct Backup {
        const Position& position;
        /// The way to it from the root.
        std::span<const Move> line;
        /// For its mover, from -1 to 1.
        float value;
        /// The best moves from there.
        std::span<const Move> best;
    };

    using OnBackup = std::function<void(const Backup&)>;

    /// Values positions by `network` and the heuristic, as the options weigh them.
    Selective(std::shared_ptr<Predictor<G>> network, const SelectiveOptions& options, OnBackup on_backup = {})
        : Selective(options, predictor_scorer<G>(std::move(network), options.quiescence), std::move(on_backup)) {}
    /// The same with a scorer, which sees to the quiescence itself.
    Selective(const SelectiveOptions& options, ChildScorer<G> network, OnBackup on_backup = {})
        : options_(options),
          blend_(std::move(network), static_cast<float>(options.heuristic_weight)),
          on_backup_(std::move(on_backup)),
          frames_(SelectiveOptions::max_depth + 1) {
        options.check();
    }

    void new_game(std::uint64_t /*seed*/) override {}

    Decision<G> choose(const Request<G>& request) override {
        const Limits& limits = request.limits;
        const bool deepens = limits.nodes > 0 || limits.soft_nodes > 0 || limits.movetime > 0 || limits.clock ||
                             limits.mate > 0 || limits.signals != nullptr;
        const int unlimited = deepens ? SelectiveOptions::max_depth : options_.depth;
        const int last = std::min(limits.depth > 0 ? limits.depth : unlimited, SelectiveOptions::max_depth);
        budget_ = SearchBudget(limits);
        nodes_ = 0;
        Decision<G> decision;
        for (int depth = deepens ? 1 : last;; ++depth) {
            earlier_.assign(request.game.earlier().begin(), request.game.earlier().end());
            line_.clear();
            const auto value = expand(request.game.position(), request.candidates(), depth);
            if (value) decision = {frames_[0].best, score_of(*value), depth};
            decision.nodes = nodes_;
            decision.seconds = budget_.seconds();
            const bool forced = limits.clock && frames_[0].children.size() == 1;
            if (!value || depth == last || forced || is_decisive(decision.score) ||
                !budget_.allows_iteration(nodes_, 0.8))
                return decision;
            if (request.on_progress) request.on_progress(decision);
        }
    }

    /// The root's moves that the last search expanded, without those proven lost.
    [[nodiscard]] std::vector<Move> considered() const {
        std::vector<Move> moves;
        for (const Child& child : frames_[0].children) {
            if (child.expanded && child.value >= -1) moves.push_back(child.move);
        }
        return moves;
    }

    Divergence take_divergence() { return blend_.take_divergence(); }

private:
    /// A game that is won in n plies has the value 1 + win_score - n, which a float holds exactly.
    static constexpr float won = 1 + win_score;

    struct Child {
        Move move;
        /// For the parent's mover.
        float value;
        /// Where it is in `positions`, unless the game is over there.
        std::optional<std::uint32_t> place;
        /// Among the legal moves, which breaks ties.
        std::size_t order;
        bool expanded = false;
    };

    struct Frame {
        std::vector<Child> children;
        /// Of the children in which the game goes on.
        std::vector<Move> moves;
        std::vector<Position> positions;
        FixedList<Move, max_ply> best;
    };

    static int score_of(float value) {
        if (value > 1 || value < -1) return static_cast<int>(value > 0 ? value - 1 : value + 1);
        return logit_to_score(value_to_logit(value));
    }

    /// Fills the frame with the children, best first. Beyond the `wanted` best, a value may be only an upper bound.
    void score_children(const Position& position, const typename G::MoveList& moves, std::size_t wanted, Frame& frame) {
        frame.children.clear();
        frame.moves.clear();
        frame.positions.clear();
        const auto mate = won - static_cast<float>(line_.size() + 1);
        isa::run([&] {
            for (const Move move : moves) {
                const Position next = G::play(position, move);
                const Outcome outcome = outcome_of<G>(next, earlier_, G::count_moves(next) > 0);
                const auto exact = mate * static_cast<float>(reward(outcome.result, G::side_to_move(position)));
                frame.children.push_back({move, exact, std::nullopt, frame.children.size()});
                if (outcome.over()) continue;
                frame.children.back().place = static_cast<std::uint32_t>(frame.positions.size());
                frame.moves.push_back(move);
                frame.positions.push_back(next);
            }
        });
        nodes_ += moves.size();
        const std::span<const float> values = blend_.values({position, frame.moves, frame.positions, wanted});
        for (Child& child : frame.children) {
            if (child.place) child.value = -std::clamp(values[*child.place], -1.0F, 1.0F);
        }
        std::ranges::sort(frame.children, {}, [](const Child& child) { return std::pair(-child.value, child.order); });
    }

    /// The mover's value, with its line in the frame. None if the budget ran out, which never happens at the root's
    /// own children.
    std::optional<float> expand(const Position& position, const typename G::MoveList& moves, int depth) {
        const std::size_t ply = line_.size();
        if (ply > 0 && budget_.exhausted(nodes_)) return std::nullopt;
        Frame& frame = frames_[ply];
        earlier_.push_back(G::hash(position));
        int width = options_.top_n[std::min(ply, options_.top_n.size() - 1)];
        score_children(position, moves, depth == 1 && ply > 0 ? 1 : width, frame);

        const bool leaves = depth == 1 || frame.children[0].value > 1;
        std::optional<float> best;
        for (Child& child : frame.children) {
            const bool wanted = width-- > 0 || !best || *best < -1;
            if (child.place && !wanted) continue;
            child.expanded = wanted;
            const bool deeper = child.place && !leaves;
            if (deeper && !descend(frame.positions[*child.place], depth - 1, child)) return std::nullopt;
            if (best && child.value <= *best) continue;
            best = child.value;
            frame.best.clear();
            frame.best.push_back(child.move);
            if (deeper) std::ranges::for_each(frames_[ply + 1].best, [&](Move move) { frame.best.push_back(move); });
        }
        earlier_.pop_back();
        if (on_backup_) on_backup_({position, line_, std::clamp(best.value_or(0), -1.0F, 1.0F), frame.best});
        return best;
    }

    /// Replaces a child's value by that of its search.
    bool descend(const Position& position, int depth, Child& child) {
        typename G::MoveList replies;
        G::legal_moves(position, replies);
        line_.push_back(child.move);
        const std::optional<float> value = expand(position, replies, depth);
        line_.pop_back();
        if (value) child.value = -*value;
        return value.has_value();
    }

    SelectiveOptions options_;
    Blend<G> blend_;
    OnBackup on_backup_;
    SearchBudget budget_;
    std::vector<Frame> frames_;
    std::vector<std::uint64_t> earlier_;
    std::vector<Move> line_;
    std::uint64_t nodes_ = 0;
};

/// Selective searches on a model's values, or with no model on the heuristic alone.
template <Game G>
AgentFactory<G> selective_agents(const Model* model, const SelectiveOptions& options) {
    options.check();
    if (model != nullptr && options.plays_in_integers(model->architecture)) {
        return [options, scorer = nnue_scorer<G>(*model, options.quiescence)](const AgentOptions&) {
            return std::make_unique<Selective<G>>(options, scorer);
        };
    }
    const auto make_predictor = model != nullptr ? model_predictors<G>(*model) : nullptr;
    return [=](const AgentOptions&) {
        return std::make_unique<Selective<G>>(make_predictor ? make_predictor() : nullptr, options);
    };
}

#define CHESSRL_DECLARE(G)              \
    extern template class Selective<G>; \
    extern template AgentFactory<G> selective_agents<G>(const Model*, const SelectiveOptions&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
