#pragma once

#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/search/detail/agent.hpp>
#include <chessrl/search/detail/evaluation_cache.hpp>
#include <chessrl/search/detail/mcts_tree.hpp>
#include <chessrl/search/detail/repetitions.hpp>

namespace chessrl {

/// One Monte Carlo tree search that does not own its network, so that many can share the network's batches. The caller
/// lets each search `ask`, runs the predictor, and lets each `receive`, until they are `done`.
template <Game G>
class MctsSearch {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;
    using MoveList = typename G::MoveList;

    explicit MctsSearch(const MctsOptions& options = {}) : tree_(options) { forget(); }

    /// Drops the tree.
    void forget() {
        tree_.clear();
        edge_moves_.resize(1);
        repeating_edges_.clear();
        waiting_ = 0;
    }

    /// Keeps the part of the tree below one of the root's moves, for a search of the position after it.
    void advance(std::uint32_t choice);

    /// Starts a search of the game's position, which must be the tree's root if there is a tree. It chooses among
    /// `moves`, and ends after `simulations`, or never by itself for 0. Expanding a new root counts as one.
    ///
    /// With `mate_within`, it looks only for a win in that many moves, and counts every other line as lost. Such a
    /// search needs an empty tree, and no other search can use the tree that it leaves.
    void start(const GameState<G>& game, const MoveList& moves, std::uint64_t simulations, Random random,
               int mate_within = 0);

    /// Runs simulations until `leaves` of them need the network or the search is done, but at most `tries`. Adds their
    /// positions to the predictor's batch, and returns how many those are.
    std::size_t ask(Predictor<G>& predictor, EvaluationCache& cache, std::size_t leaves, std::size_t tries = SIZE_MAX);

    /// Takes the answers for those positions, which start at `first` in the batch.
    void receive(const auto& answers, std::size_t first, EvaluationCache& cache) {
        for (const Leaf& leaf : std::span(leaves_).first(std::exchange(waiting_, 0))) {
            cache.store(leaf.key, answers.probabilities(first), answers.value(first));
            expand(leaf, answers.probabilities(first), answers.value(first));
            ++first;
        }
    }

    [[nodiscard]] bool done() const { return waiting_ == 0 && tree_.has_root() && !wants_more(); }
    /// Those of this search, and those in the tree, which has kept some from earlier ones.
    [[nodiscard]] std::uint64_t simulations() const { return tree_.visits() - visits_at_start_; }
    [[nodiscard]] std::uint32_t visits() const { return tree_.visits(); }

    /// Valid until the next call. The root must have been expanded.
    const MctsResult& result(double temperature) {
        tree_.read_result(result_, temperature);
        return result_;
    }
    /// One of the root's moves, and the replies that the search expects. A proven line goes to the end of the game.
    [[nodiscard]] FixedList<Move, max_ply> line_after(std::size_t choice) const;

private:
    struct Leaf {
        MctsTree::Path path;
        std::vector<Move> moves;
        std::uint64_t key = 0;
    };

    [[nodiscard]] bool wants_more() const {
        return !tree_.solved() && !tree_.full() && simulations() + waiting_ < budget_;
    }

    CHESSRL_INLINE static bool wins_at_once(const Position& position, Move move) {
        return G::may_win_at_once(position, move) && G::is_lost(G::play(position, move));
    }

    /// The score of a leaf that the rules settle.
    [[nodiscard]] CHESSRL_INLINE std::optional<int> exact_score(const Position& position, const MoveList& moves,
                                                                const MctsTree::Path& path) {
        if (moves.empty())
            return win_score * reward(G::outcome_without_moves(position).result, G::side_to_move(position));
        if (G::rule_draw(position) != nullptr) return 0;
        if (repetitions_.is_draw(position, static_cast<int>(path.size()))) {
            repeating_edges_.push_back(path.back());
            return 0;
        }
        for (const Move move : moves) {
            if (wins_at_once(position, move)) return win_score - 1;
        }
        return std::nullopt;
    }

    /// In a search for a mate, a leaf that is drawn or leaves no time for the mate is lost for the root's mover.
    [[nodiscard]] CHESSRL_INLINE std::optional<int> score_for_mate(std::optional<int> exact, int ply) const {
        const bool fails = exact ? *exact == 0 : ply + 2 >= 2 * mate_within_;
        if (mate_within_ == 0 || !fails) return exact;
        return ply % 2 == 0 ? -win_score : win_score;
    }

    /// Settles a fresh leaf from the rules or the cache if it can, and else adds it to the batch and returns true.
    CHESSRL_INLINE bool needs_network(Leaf& leaf, Predictor<G>& predictor, const EvaluationCache& cache) {
        Position position = root_;
        int ply = 0;
        repetitions_.reserve(leaf.path.size());
        for (const std::uint32_t edge : leaf.path) {
            repetitions_.enter(position, ply++);
            position = G::play(position, edge_moves_[edge]);
        }
        if (leaf.path.empty()) {
            leaf.moves = root_moves_;
        } else {
            MoveList moves;
            G::legal_moves(position, moves);
            if (const auto score = score_for_mate(exact_score(position, moves, leaf.path), ply)) {
                tree_.close(leaf.path, *score);
                return false;
            }
            leaf.moves.assign(moves.begin(), moves.end());
        }
        // An encoding may show the clock of the draw rules, and a root may have only some of its moves.
        leaf.key = G::hash(position) ^ mix64(G::reversible_plies(position));
        if (leaf.path.empty() && restricted_) {
            for (const Move move : leaf.moves) leaf.key = mix64(leaf.key + G::move_key(move));
        }
        if (const auto known = cache.find(leaf.key, leaf.moves.size())) {
            expand(leaf, known->priors, known->value);
            return false;
        }
        predictor.add(position, leaf.moves);
        return true;
    }

    void expand(const Leaf& leaf, std::span<const float> priors, float value);

    MctsTree tree_;
    /// The move of each edge of the tree, by its number.
    std::vector<Move> edge_moves_;
    Position root_ = G::start();
    std::vector<Move> root_moves_;
    bool restricted_ = false;
    detail::Repetitions<G> repetitions_;
    /// The edges that were closed as draws by repetition.
    std::vector<std::uint32_t> repeating_edges_;
    int mate_within_ = 0;
    std::uint64_t budget_ = 0;
    std::uint32_t visits_at_start_ = 0;
    /// The first `waiting_` of these are in the predictor's batch.
    std::vector<Leaf> leaves_;
    std::size_t waiting_ = 0;
    MctsResult result_;
};

// These are outside the class, so that the library's optimised copies are the ones that callers use.

template <Game G>
void MctsSearch<G>::advance(std::uint32_t choice) {
    std::ranges::sort(repeating_edges_);
    std::vector<Move> kept;
    for (const std::uint32_t edge : tree_.descend(std::array{choice})) {
        // The position that it repeats may now lie before the root, where once is not enough for a draw.
        if (std::ranges::binary_search(repeating_edges_, edge)) tree_.reopen(static_cast<std::uint32_t>(kept.size()));
        kept.push_back(edge_moves_[edge]);
    }
    repeating_edges_.clear();
    edge_moves_.assign(kept.begin(), kept.end());
}

template <Game G>
void MctsSearch<G>::start(const GameState<G>& game, const MoveList& moves, std::uint64_t simulations, Random random,
                          int mate_within) {
    root_ = game.position();
    root_moves_.assign(moves.begin(), moves.end());
    restricted_ = moves.size() != G::count_moves(root_);
    repetitions_.start(game);
    mate_within_ = mate_within;
    budget_ = simulations > 0 ? std::min<std::uint64_t>(simulations, UINT32_MAX / 2) : UINT32_MAX / 2;
    visits_at_start_ = tree_.visits();
    // The rule plans only the simulations that pass through the root.
    tree_.start(simulations > 1 && !tree_.has_root() ? simulations - 1 : simulations, random);
}

template <Game G>
FixedList<typename G::Move, max_ply> MctsSearch<G>::line_after(std::size_t choice) const {
    FixedList<Move, max_ply> line;
    Position position = root_;
    const MctsTree::Path path = tree_.line_after(choice);
    for (const std::uint32_t edge : path) {
        line.push_back(edge_moves_[edge]);
        position = G::play(position, edge_moves_[edge]);
        if (line.size() == line.capacity) return line;
    }
    // A position with a win in one is closed before it is expanded, so the tree lacks that move.
    MoveList moves;
    if (tree_.is_proven(path.back())) G::legal_moves(position, moves);
    const auto win = std::ranges::find_if(moves, [&](Move move) { return wins_at_once(position, move); });
    if (win != moves.end()) line.push_back(*win);
    return line;
}

template <Game G>
std::size_t MctsSearch<G>::ask(Predictor<G>& predictor, EvaluationCache& cache, std::size_t leaves, std::size_t tries) {
    if (leaves_.size() < leaves) leaves_.resize(leaves);
    std::size_t busy = 0;
    isa::run([&] {
        for (; waiting_ + busy < leaves && tries > 0 && wants_more(); --tries) {
            Leaf& leaf = leaves_[waiting_];
            const MctsTree::Leaf kind = tree_.select(leaf.path);
            if (kind == MctsTree::Leaf::fresh && needs_network(leaf, predictor, cache)) ++waiting_;
            // A busy path goes on steering the others away, from the back of the list.
            if (kind == MctsTree::Leaf::busy) std::swap(leaf.path, leaves_[leaves - ++busy].path);
        }
    });
    for (; busy > 0; --busy) tree_.abandon(leaves_[leaves - busy].path);
    return waiting_;
}

template <Game G>
void MctsSearch<G>::expand(const Leaf& leaf, std::span<const float> priors, float value) {
    if (priors.size() != leaf.moves.size())
        fail("the network gave {} priors for {} moves", priors.size(), leaf.moves.size());
    tree_.expand(leaf.path, priors, value);
    edge_moves_.insert(edge_moves_.end(), leaf.moves.begin(), leaf.moves.end());
    if (!leaf.path.empty()) return;
    // Any other position with a win in one is closed before it is expanded.
    for (std::size_t move = 0; move < leaf.moves.size(); ++move) {
        if (wins_at_once(root_, leaf.moves[move])) tree_.prove_win(move);
    }
}

#define CHESSRL_DECLARE(G) extern template class MctsSearch<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
