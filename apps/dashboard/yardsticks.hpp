#pragma once

#include <chessrl/chessrl.hpp>

// The one scale on which the dashboard shows strength: a model's score against the same few opponents, as Elo. They
// depend only on the game, and never change, so all runs of a game can be compared.
namespace chessrl::dashboard {

/// What a model may search for each move, in a rating and in a match.
inline constexpr std::uint64_t rated_nodes = 100;

/// The names of a game's opponents, from the weakest.
std::vector<std::string> yardsticks(const GameEntry& game);

/// The model as it is rated, which is in the way that shows what its learner has taught it.
PlayerSpec rated_player(Model model);

/// One pair of games under the rating's terms. Throws `Interrupted` once `stop` is set.
MatchResult play_pair(const PlayerSpec& first, const PlayerSpec& second, std::uint64_t seed,
                      const std::atomic<bool>& stop);

struct Rating {
    int games = 0;
    double elo = 0;
    double elo_low = 0;
    double elo_high = 0;
    /// Against each yardstick.
    std::vector<double> scores{};
};

/// Plays the yardsticks in turn, a pair at a time. All models get the same openings from the same seed.
class Gauntlet {
public:
    Gauntlet(PlayerSpec player, std::uint64_t seed);

    void play_next(const std::atomic<bool>& stop);
    /// How often it has met all of the yardsticks.
    [[nodiscard]] int rounds() const { return static_cast<int>(pairs_ / opponents_.size()); }
    /// Of those rounds. None before the first one is over.
    [[nodiscard]] const std::optional<Rating>& rating() const { return rating_; }

private:
    PlayerSpec player_;
    std::uint64_t seed_;
    std::vector<std::string> opponents_;
    std::vector<MatchResult> results_;
    std::size_t pairs_ = 0;
    std::optional<Rating> rating_;
};

/// The file of ratings in a run's folder.
class RatingLog {
public:
    RatingLog(const std::filesystem::path& folder, const GameEntry& game);

    /// `sha256` is that of the saved model, and is empty for a rating of weights that were only passing by. Throws if
    /// the file is someone else's, or cannot be written.
    void add(std::uint64_t step, double seconds, const Rating& rating, const std::string& sha256 = "") const;
    [[nodiscard]] std::optional<Rating> find(const std::string& sha256) const;

private:
    std::filesystem::path file_;
    std::vector<std::string> columns_;
};

}  // namespace chessrl::dashboard
