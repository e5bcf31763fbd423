#pragma once

#include <chessrl/data/detail/scored_position.hpp>
#include <chessrl/learn/teaching/detail/lessons.hpp>
#include <chessrl/match/detail/player_spec.hpp>

namespace chessrl {

/// What a player's searches have cost.
struct SearchCost {
    std::uint64_t nodes = 0;
    /// Summed over the threads.
    double seconds = 0;
};

/// An agent of any game that gives scored positions, for generating data, for scoring it again and for teaching.
class Scorer {
public:
    /// How a game of `datagen` goes.
    struct GameRules {
        bool shuffled;
        int random_plies;
        int max_opening_score;
        Adjudicator adjudicator;
        /// Whether to leave out positions that are not quiet or have a mate score.
        bool only_quiet;
    };

    virtual ~Scorer() = default;

    virtual void new_game(std::uint64_t seed) = 0;
    [[nodiscard]] virtual bool has_static_scores() = 0;
    /// With `is_static`, the search is only for an agent that has no static score. Nothing if an outside engine gives
    /// no score, as many do for a forced move.
    virtual std::optional<int> score(const ScoredPosition& position, bool is_static, const Limits& limits,
                                     SearchCost& cost) = 0;
    /// Plays a game from `start`, or from the usual start if that is null. Nothing if its opening is too one-sided.
    virtual std::optional<std::vector<ScoredPosition>> play(const AnyGame* start, const GameRules& rules,
                                                            const Limits& limits, Random& random, SearchCost& cost) = 0;
    /// As `teach_game`.
    virtual void teach(const Limits& limits, bool is_static, Random random,
                       const std::function<void(ScoredPosition)>& emit) = 0;
};

template <Game G>
class ScorerOf final : public Scorer {
public:
    ScorerOf(std::unique_ptr<Agent<G>> agent, bool is_outside_engine)
        : agent_(std::move(agent)), is_outside_engine_(is_outside_engine) {}

    void new_game(std::uint64_t seed) override { agent_->new_game(seed); }
    [[nodiscard]] bool has_static_scores() override { return agent_->static_score(G::start()).has_value(); }

    std::optional<int> score(const ScoredPosition& position, bool is_static, const Limits& limits,
                             SearchCost& cost) override {
        game_.reset(position.as<G>());
        if (G::count_moves(game_.position()) == 0)
            return reward(game_.outcome().result, game_.side_to_move()) * win_score;
        if (const auto score = is_static ? agent_->static_score(game_.position()) : std::nullopt) return score;
        const Decision<G> decision = search(limits, cost);
        return is_scored(decision) ? std::optional(decision.score) : std::nullopt;
    }

    std::optional<std::vector<ScoredPosition>> play(const AnyGame* start, const GameRules& rules, const Limits& limits,
                                                    Random& random, SearchCost& cost) override {
        game_.reset(start != nullptr ? start->as<G>().position() : start_position<G>(rules.shuffled, random));
        play_random_plies(game_, rules.random_plies, random);
        const int first_ply = game_.plies();
        std::vector<ScoredPosition> positions;
        bool any_scored = false;
        bool all_zero = true;
        const auto decide = [&]() -> std::optional<Decision<G>> {
            const Stopwatch watch;
            Decision<G> decision = search(limits, cost);
            cost.seconds += watch.seconds();
            if (game_.plies() == first_ply && rules.max_opening_score > 0 &&
                std::abs(decision.score) > rules.max_opening_score)
                return std::nullopt;
            if (!is_scored(decision)) return decision;
            any_scored = true;
            all_zero = all_zero && decision.score == 0;
            if (rules.only_quiet &&
                (is_decisive(decision.score) || !Tactics<G>::is_quiet(game_.position(), decision.best())))
                return decision;
            positions.push_back(ScoredPosition::of<G>(game_.position(), decision.score));
            if constexpr (std::is_same_v<G, Chess>) positions.back().move = decision.best();
            return decision;
        };
        const Outcome outcome =
            play_game<G>(game_, {agent_.get(), agent_.get()}, rules.adjudicator, G::ply_limit, decide);
        const Result result = outcome.reason == "cutoff" ? Result::draw : outcome.result;
        if (result == Result::unfinished || game_.plies() == first_ply) return std::nullopt;
        constexpr int long_game = 20;
        if (all_zero && game_.plies() > first_ply + long_game && (!any_scored || result != Result::draw))
            fail("it gives no scores for its moves");
        for (ScoredPosition& scored : positions) scored.result = result;
        return positions;
    }

    void teach(const Limits& limits, bool is_static, Random random,
               const std::function<void(ScoredPosition)>& emit) override {
        teach_game<G>(*agent_, {}, limits, is_static, random, [&](const typename G::Position& position, int score) {
            emit(ScoredPosition::of<G>(position, score));
        });
    }

private:
    Decision<G> search(const Limits& limits, SearchCost& cost) {
        Decision<G> decision = agent_->choose({game_, limits});
        if (limits.stopped()) throw Interrupted{};
        cost.nodes += decision.nodes;
        return decision;
    }
    [[nodiscard]] bool is_scored(const Decision<G>& decision) const {
        return !is_outside_engine_ || decision.has_score();
    }

    std::unique_ptr<Agent<G>> agent_;
    bool is_outside_engine_;
    GameState<G> game_;
};

using ScorerFactory = std::function<std::unique_ptr<Scorer>(const AgentOptions&)>;

/// A player's `Scorer` for each worker of a job, which is made when it is first needed.
class Scorers {
public:
    /// Throws unless the player gives scores in this game. `nodes` is about what one of its searches takes.
    Scorers(const PlayerSpec& player, std::string_view game, std::uint64_t nodes);

    /// Call this before a context runs chunks that `use` one.
    void prepare(const StepContext& context) {
        by_worker_.resize(std::max<std::size_t>(by_worker_.size(), context.workers()));
        options_.stop = context.stop_flag();
    }
    /// Returns `work(scorer)`. An error names the player.
    auto use(int worker, const auto& work) {
        return in_context("player " + quote(name_), [&] {
            if (!by_worker_[worker]) by_worker_[worker] = make_(options_);
            return work(*by_worker_[worker]);
        });
    }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::string name_;
    ScorerFactory make_;
    AgentOptions options_;
    std::vector<std::unique_ptr<Scorer>> by_worker_ = std::vector<std::unique_ptr<Scorer>>(1);
};

}  // namespace chessrl
