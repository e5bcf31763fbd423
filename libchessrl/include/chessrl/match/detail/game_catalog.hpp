#pragma once

#include <chessrl/games/conformance.hpp>
#include <chessrl/games/detail/perft.hpp>
#include <chessrl/match/detail/compare.hpp>
#include <chessrl/match/detail/player_spec.hpp>
#include <chessrl/match/detail/score.hpp>
#include <chessrl/search/detail/any_agent.hpp>

#include <sstream>

// What front ends do with the games of `games/detail/catalog.hpp`. A program adds its own with `register_game`.

namespace chessrl {

/// Moves and their probabilities, the likeliest first.
using MoveChances = std::vector<std::pair<std::string, float>>;

/// All that the command line and the dashboard do with a game, without their knowing its type. A call is virtual for a
/// whole match or a whole search, and never for a node.
class GameEntry {
public:
    struct About {
        std::string_view name;
        std::string_view record_extension;
        int files;
        int ranks;
        bool has_shuffled_starts;
        SideNames side_names;
    };

    explicit GameEntry(const About& about) : about_(about) {}
    virtual ~GameEntry() = default;

    [[nodiscard]] const About& about() const { return about_; }

    /// From the usual start, unless a position is given. `moves` may hold move numbers and comments.
    [[nodiscard]] AnyGame start(std::optional<std::string_view> position = {}, bool shuffled = false,
                                std::string_view moves = "") const;
    [[nodiscard]] virtual AnyGame shuffled_start(Random random) const = 0;
    [[nodiscard]] virtual std::uint64_t perft(const AnyGame& game, int depth) const = 0;
    /// As `conformance_faults`.
    [[nodiscard]] virtual std::vector<std::string> faults(const ConformanceOptions& options) const = 0;
    /// The first game of PGN or PDN. Throws if there is none, or it is bad.
    [[nodiscard]] virtual AnyGame read_record(const std::string& text) const = 0;
    /// Replays the files' games until `on_game` returns false. Without an `on_game`, it only counts them.
    virtual void read_games(RecordFiles& files,
                            const std::function<bool(const AnyGame&, const RawRecord&)>& on_game) const = 0;

    [[nodiscard]] virtual AnyAgent agent(const PlayerSpec& player, const AgentOptions& options = {}) const = 0;
    /// Up to `count` legal moves by a model's policy.
    [[nodiscard]] virtual MoveChances likeliest_moves(const Model& model, const AnyGame& game,
                                                      std::size_t count) const = 0;
    /// What a model's Monte Carlo tree search chooses, and up to `count` moves by the policy that the search makes.
    [[nodiscard]] virtual std::pair<AnyDecision, MoveChances> search_policy(const Model& model, const AnyGame& game,
                                                                            const Limits& limits,
                                                                            std::size_t count) const = 0;

    [[nodiscard]] virtual MatchResult match(const PlayerSpec& first, const PlayerSpec& second,
                                            const MatchOptions& options) const = 0;
    /// The first two players are compared, and the rest are their opponents.
    [[nodiscard]] virtual Comparison compare(std::span<const PlayerSpec> players,
                                             const CompareOptions& options) const = 0;
    [[nodiscard]] virtual Comparison replay_comparison(std::istream& log) const = 0;
    [[nodiscard]] virtual Score score(const PlayerSpec& player, RecordFiles& files,
                                      const ScoreOptions& options) const = 0;
    /// Throws unless the player can play this game.
    virtual void check_player(const PlayerSpec& player) const = 0;

private:
    [[nodiscard]] virtual AnyGame after_moves(const AnyGame& game, std::string_view moves) const = 0;

    About about_;
};

template <Game G>
class GameEntryOf final : public GameEntry {
public:
    GameEntryOf()
        : GameEntry({G::name, G::record_extension, G::files, G::ranks, G::has_shuffled_starts, G::side_names}) {}

    [[nodiscard]] AnyGame shuffled_start(Random random) const override {
        return AnyGame(GameState<G>(start_position<G>(true, random)));
    }
    [[nodiscard]] std::uint64_t perft(const AnyGame& game, int depth) const override {
        return chessrl::perft<G>(game.as<G>().position(), depth);
    }
    [[nodiscard]] std::vector<std::string> faults(const ConformanceOptions& options) const override {
        return conformance_faults<G>(options);
    }
    [[nodiscard]] AnyGame read_record(const std::string& text) const override {
        std::istringstream in(text);
        RawRecord record;
        if (!RecordScanner(in).next(record)) fail("the text holds no game");
        GameState<G> game;
        replay_record(record, game, RecordVisitor<G>{{}, [](std::size_t line, const std::string& cause) {
                                                         fail("line {}: {}", line, cause);
                                                     }});
        return AnyGame(std::move(game));
    }
    void read_games(RecordFiles& files,
                    const std::function<bool(const AnyGame&, const RawRecord&)>& on_game) const override {
        GameState<G> game;
        while (const RawRecord* record = files.next(game)) {
            if (on_game && !on_game(AnyGame(game), *record)) break;
        }
    }

    [[nodiscard]] AnyAgent agent(const PlayerSpec& player, const AgentOptions& options) const override {
        return AnyAgent(player.player<G>().make_agent(options));
    }
    [[nodiscard]] MoveChances likeliest_moves(const Model& model, const AnyGame& game,
                                              std::size_t count) const override {
        MoveChances ranked;
        for (const auto& [move, probability] : chessrl::likeliest_moves(model, game.as<G>(), count))
            ranked.emplace_back(G::format_move(game.as<G>().position(), move), probability);
        return ranked;
    }
    [[nodiscard]] std::pair<AnyDecision, MoveChances> search_policy(const Model& model, const AnyGame& game,
                                                                    const Limits& limits,
                                                                    std::size_t count) const override {
        const GameState<G>& state = game.as<G>();
        Mcts<G> search(policy_predictors<G>(model)(), MctsOptions::of(model));
        const Decision<G> decision = search.choose({state, limits});
        MoveChances ranked;
        for (const auto move : state.legal_moves())
            ranked.emplace_back(G::format_move(state.position(), move), search.result().policy[ranked.size()]);
        // Of moves that are equally likely, the chosen one comes first.
        std::swap(ranked[0], ranked[search.result().choice]);
        rank_by(ranked, &MoveChances::value_type::second);
        ranked.resize(std::min(count, ranked.size()));
        return {AnyDecision::of<G>(state.position(), decision), ranked};
    }

    [[nodiscard]] MatchResult match(const PlayerSpec& first, const PlayerSpec& second,
                                    const MatchOptions& options) const override {
        return chessrl::match<G>(first.player<G>(), second.player<G>(), options);
    }
    [[nodiscard]] Comparison compare(std::span<const PlayerSpec> players,
                                     const CompareOptions& options) const override {
        std::vector<Player<G>> opponents;
        for (const PlayerSpec& opponent : players.subspan(2)) opponents.push_back(opponent.player<G>());
        return chessrl::compare<G>(players[0].player<G>(), players[1].player<G>(), opponents, options);
    }
    [[nodiscard]] Comparison replay_comparison(std::istream& log) const override {
        return chessrl::replay_comparison<G>(log);
    }
    [[nodiscard]] Score score(const PlayerSpec& player, RecordFiles& files,
                              const ScoreOptions& options) const override {
        return score_games(player.player<G>(), files, options);
    }
    void check_player(const PlayerSpec& player) const override { std::ignore = player.player<G>(); }

private:
    [[nodiscard]] AnyGame after_moves(const AnyGame& game, std::string_view moves) const override {
        GameState<G> state = game.as<G>();
        play_moves(state, moves);
        return AnyGame(std::move(state));
    }
};

/// The catalog's part that `find_game` gives.
struct GameEntryPart {
    std::shared_ptr<const GameEntry> entry;

    template <Game G>
    static GameEntryPart of() {
        return {std::make_shared<GameEntryOf<G>>()};
    }
};

extern template std::deque<GameEntryPart>& detail::game_parts<GameEntryPart>();

/// Throws, naming the games, if there is none of this name.
const GameEntry& find_game(std::string_view name);
/// The game that recorded games are about.
const GameEntry& game_of(RecordFiles& files);

}  // namespace chessrl
