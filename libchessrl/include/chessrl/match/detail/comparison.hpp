#pragma once

#include <chessrl/games/detail/record.hpp>
#include <chessrl/match/detail/statistics.hpp>

#include <map>

namespace chessrl {

/// Percentile intervals for the mean of paired differences, by a seeded bootstrap (Efron): at 95%, and at the level
/// that keeps 95% over several `comparisons` together (Bonferroni). The resamples also draw from the two
/// extreme differences, 1 and -1, so that a few equal differences do not claim certainty.
std::array<Interval, 2> bootstrap_intervals(std::span<const double> differences, int comparisons, Random random);

/// How two players did against the same opponents. Each array has the first player's entry, then the second's.
struct Comparison {
    struct Row {
        std::string opponent;
        std::array<MatchResult, 2> results{};
        /// The first player's score less the second's.
        double difference = 0;
        Interval interval{};
        Interval adjusted{};
    };

    std::array<std::string, 2> names{};
    std::vector<Row> rows{};
    int comparisons = 1;
    /// Positions in their games where they had a choice, and those where their sets of best moves differ.
    std::uint64_t decisions = 0;
    std::uint64_t disagreements = 0;
    std::array<std::uint64_t, 2> moves{};
    std::array<std::uint64_t, 2> promotions{};
    /// Games that were drawn at the game's ply limit.
    std::array<int, 2> cutoffs{};

    [[nodiscard]] double disagreement_rate() const;
    [[nodiscard]] double promotions_per_100_moves(int player) const;
    [[nodiscard]] std::string summary() const;
};

/// One game of a comparison, for its subject: the first player (0) or the second (1).
struct ComparedGame {
    int subject = 0;
    int opponent = 0;
    int pair = 0;
    Color color = white;
    int opening_plies = 0;
    Outcome outcome{};
    int decisions = 0;
    int disagreements = 0;
    int moves = 0;
    int promotions = 0;
};

/// Adds up a comparison's games, as they are played or as they are read back.
class ComparisonTally {
public:
    struct Plan {
        int pairs;
        int opponents;
        int comparisons;
        std::uint64_t seed;
        bool operator==(const Plan&) const = default;
    };

    explicit ComparisonTally(const Plan& plan);

    /// The tags that say what a game was, and the way back from them.
    [[nodiscard]] Tags tags(const ComparedGame& game) const;
    static Plan plan_of(const RawRecord& record);
    [[nodiscard]] ComparedGame game_of(const RawRecord& record) const;

    /// Throws if it has that game already.
    void add(const ComparedGame& game, std::string_view subject, std::string_view opponent);
    /// Throws if a game is missing.
    [[nodiscard]] Comparison result() const;

private:
    Plan plan_;
    Comparison totals_;
    /// By opponent, pair, subject and colour.
    std::map<std::array<int, 4>, int> rewards_;
};

}  // namespace chessrl
