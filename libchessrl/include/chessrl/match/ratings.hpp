#pragma once

#include <chessrl/match/detail/round_robin.hpp>
#include <chessrl/match/detail/scale.hpp>

// One scale of strength for each game, on which random play has an Elo of 0. See docs/ratings.md.

namespace chessrl {

struct RatingOptions {
    /// The nodes of a move where no limit is given: for most players, and for one that runs a whole network at each
    /// node.
    static constexpr std::uint64_t usual_nodes = 500;
    static constexpr std::uint64_t usual_slow_nodes = 100;
    static constexpr int usual_pairs = 250;

    /// Of these, a rating heeds `limits`, `seed`, `threads`, `stop`, the listeners and `pairs`, which is the most that
    /// it plays for each player.
    MatchOptions match{.pairs = usual_pairs};
    /// The results so far, which gain the new ones. A later rating of the same players need not play them again.
    std::shared_ptr<KeptGames> kept = std::make_shared<KeptGames>();
    /// The pairs of one call of `play_next`, at most.
    int pairs_at_once = 8;
    /// `rate` gives the figures that it has after this long.
    std::optional<double> seconds{};
};

/// What a rating gives a player for a move: these limits, or the usual nodes if they limit nothing.
Limits rated_limits(const PlayerSpec& player, const Limits& given = {});

struct RatedPlayer {
    std::string name;
    /// What it had for a move.
    Limits limits{};
    int games = 0;
    /// With its 95% interval. An end is missing where the games rule out no figure on that side, and so is the Elo
    /// then.
    std::optional<double> elo{};
    std::optional<double> elo_low{};
    std::optional<double> elo_high{};
    /// Where it stands among the others: a finite figure even after few games, and its margin of 95%.
    double rough_elo = 0;
    double rough_margin = 0;
    /// The players, by their numbers, that the games have not shown to be stronger or weaker.
    std::vector<std::size_t> tied_with{};
    /// The best and the worst place that this leaves it, from 1.
    std::size_t best_rank = 1;
    std::size_t worst_rank = 1;
};

/// Such as "1520 (1480 to 1561)", or "310 or more". With `sign`, each figure has one.
std::string elo_text(std::optional<double> elo, std::optional<double> low, std::optional<double> high,
                     bool sign = false);

/// Rates players a short match at a time. Each meets the levels of the game's `Scale` that are near its own strength,
/// and the other players. All games are fitted together, and the next match is the one that would settle the most.
class Ratings {
public:
    /// No more games are played for an Elo that is known to within the first of these, or for the order of two players
    /// whose gap is known to within the second.
    static constexpr double wanted_margin = 50;
    static constexpr double least_gap = 25;

    Ratings(const GameEntry& game, std::span<const PlayerSpec> players, const RatingOptions& options);
    Ratings(const Ratings&) = delete;
    Ratings& operator=(const Ratings&) = delete;
    ~Ratings() = default;

    /// False, with nothing played, once nothing is in doubt or the pairs are spent. May throw `Interrupted`.
    bool play_next();
    /// In the order in which the players were given.
    [[nodiscard]] std::vector<RatedPlayer> table() const;

private:
    /// A player, or a copy of one under a handicap.
    struct Member {
        Entrant entrant;
        double elo;
        /// For a copy: the tenths of the moves that it overlooks. `has_weaker_copy` is set once it has led to another.
        int handicap = 0;
        bool has_weaker_copy = false;
    };
    /// An opponent is a member, or a level with that member's number left at 0.
    struct Opponent {
        std::size_t member = 0;
        std::size_t level = 0;
    };

    [[nodiscard]] const Entrant& entrant_of(Opponent opponent);
    [[nodiscard]] std::vector<Opponent> opponents() const;
    [[nodiscard]] double elo_of(Opponent opponent) const;
    /// Fits all the kept games among the members and the levels.
    void fit();
    [[nodiscard]] int pairs_of(std::size_t member) const;
    [[nodiscard]] bool is_settled(std::size_t a, std::size_t b) const;
    /// The gaps that are not known well enough, each between two members. Member 0 is the scale itself.
    [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> doubts() const;
    [[nodiscard]] Opponent nearest_level(double elo) const;
    /// Adds a weaker copy of a member that is too far above all below it for their games to say how far.
    bool bridge_a_gap();
    bool play_most_telling_match();
    void play(std::size_t member, Opponent opponent, int pairs);

    RatingOptions options_;
    Scale scale_;
    /// Member 0 stands for the levels. The players follow, and then the copies.
    std::deque<Member> members_;
    std::size_t players_;
    std::vector<Pairing> pairings_;
    std::optional<RoughStandings> fitted_;
};

/// Plays until nothing is in doubt, the pairs or the seconds are spent, or `stop` is set, and gives the table so far.
std::vector<RatedPlayer> rate(const GameEntry& game, std::span<const PlayerSpec> players, RatingOptions options = {});

}  // namespace chessrl
