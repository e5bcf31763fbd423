#pragma once

#include <chessrl/games/detail/record.hpp>
#include <chessrl/learn/jobs/detail/step_context.hpp>
#include <chessrl/learn/online_td/detail/online_network.hpp>

namespace chessrl {

/// A searched move in a game of `online-td`. Checkpoints hold these as they are.
struct OnlinePly {
    /// Its index among the legal moves.
    std::uint32_t move = 0;
    /// The search's, for the mover.
    std::int32_t score = 0;
    /// The mover's expected result after the move, by the network alone and by the heuristic alone. Both are 0 if the
    /// move ends the game.
    float network_value = 0;
    float heuristic_value = 0;
    /// 1 if the position before the move is one that the network `learns`, and else 0.
    std::uint32_t is_learned = 1;
};

/// One thread's game against itself, with a network that learns at the interior nodes of each search. This is the
/// trainer's view of it, which does not depend on the game.
class OnlineSelfPlayBase {
public:
    /// What the search for one move did.
    struct Searched {
        OnlinePly ply{};
        std::uint64_t nodes = 0;
        /// Those of the interior nodes that are fit to learn from.
        std::uint64_t learned_nodes = 0;
        Divergence divergence{};
        /// After the move.
        Outcome outcome{};
    };

    virtual ~OnlineSelfPlayBase() = default;

    virtual OnlineNetworkBase& network() = 0;
    /// Prepares the searches of one step. `context` must outlive them, and `show` may be empty.
    virtual void begin_step(const StepContext& context, const SelectiveOptions& options, BoardObserver show) = 0;
    /// Sets the game to a random opening, and then these plies.
    virtual void set_up(Random opening, std::span<const OnlinePly> plies) = 0;
    /// Searches and plays a move. With the chance `exploration`, it is a random one of those that were expanded.
    virtual Searched play_move(double exploration, Random& random) = 0;

    /// These two take the number of a searched ply, from 0.
    [[nodiscard]] virtual Color mover(std::size_t ply) const = 0;
    virtual void train_towards(std::size_t ply, float value) = 0;
    [[nodiscard]] virtual std::string record(std::uint64_t round, const Outcome& outcome) const = 0;
};

template <Game G>
class OnlineSelfPlay final : public OnlineSelfPlayBase {
public:
    OnlineSelfPlay(std::shared_ptr<const Network> network, const OnlineTdSettings& settings)
        : online_(std::move(network), settings), opening_plies_(settings.opening_plies), chess960_(settings.chess960) {}

    OnlineNetworkBase& network() override { return online_; }

    void begin_step(const StepContext& context, const SelectiveOptions& options, BoardObserver show) override {
        show_ = std::move(show);
        has_network_ = options.heuristic_weight < 1;
        search_ = std::make_unique<Selective<G>>(options, online_.scorer(),
                                                 [this, &context](const typename Selective<G>::Backup& node) {
                                                     context.check_stop();
                                                     learn(node);
                                                 });
    }

    void set_up(Random opening, std::span<const OnlinePly> plies) override {
        play_random_opening(game_, opening_plies_ + static_cast<int>(opening.below(2)), chess960_, opening);
        searched_.clear();
        for (const OnlinePly& ply : plies) {
            const auto legal = game_.legal_moves();
            if (ply.move >= legal.size() || G::count_moves(G::play(game_.position(), legal[ply.move])) == 0)
                fail("the checkpoint's game is damaged");
            searched_.push_back(game_.position());
            game_.play(legal[ply.move]);
        }
    }

    Searched play_move(double exploration, Random& random) override {
        Selective<G>& search = *search_;
        learned_nodes_ = 0;
        const Decision<G> decision = search.choose({game_});
        const bool explores = !is_decisive(decision.score) && random.uniform() < exploration;
        const auto move = explores ? random.pick(search.considered()) : decision.best();

        const auto legal = game_.legal_moves();
        const auto& before = searched_.emplace_back(game_.position());
        OnlinePly ply{.move = static_cast<std::uint32_t>(std::ranges::find(legal, move) - legal.begin()),
                      .score = decision.score,
                      .is_learned = online_.learns(before, decision.best()) ? 1U : 0U};
        game_.play(move);
        const Outcome outcome = game_.outcome();
        if (has_network_ && !outcome.over()) {
            const float logit = online_.scorer()({before, {&move, 1}, {&game_.position(), 1}})[0];
            ply.network_value = -score_to_value(logit_to_score(logit));
            ply.heuristic_value = -heuristic_value<G>(game_.position());
        }
        if (show_) {
            show_(BoardEvent::of<G>(BoardEvent::Kind::game, game_.start(), game_.moves(),
                                    for_white(before, score_to_value(decision.score))));
        }
        return {ply, decision.nodes, learned_nodes_, search.take_divergence(), outcome};
    }

    [[nodiscard]] Color mover(std::size_t ply) const override { return G::side_to_move(searched_[ply]); }
    void train_towards(std::size_t ply, float value) override { online_.train_towards(searched_[ply], value); }

    [[nodiscard]] std::string record(std::uint64_t round, const Outcome& outcome) const override {
        return format_record(game_, {"online-td self-play", std::to_string(round), "online-td", "online-td", outcome});
    }

private:
    static float for_white(const typename G::Position& position, float value) {
        return G::side_to_move(position) == white ? value : -value;
    }

    void learn(const typename Selective<G>::Backup& node) {
        if (online_.learns(node.position, node.best[0])) {
            ++learned_nodes_;
            if (has_network_) online_.train_towards(node.position, node.value);
        }
        if (!show_) return;
        show_(BoardEvent::of<G>(BoardEvent::Kind::thinking, game_.position(), node.line,
                                for_white(node.position, node.value), node.best));
    }

    OnlineNetwork<G> online_;
    int opening_plies_;
    bool chess960_;
    std::unique_ptr<Selective<G>> search_;
    BoardObserver show_;
    bool has_network_ = true;
    std::uint64_t learned_nodes_ = 0;
    GameState<G> game_;
    /// The game's positions that were searched.
    std::vector<typename G::Position> searched_;
};

}  // namespace chessrl
