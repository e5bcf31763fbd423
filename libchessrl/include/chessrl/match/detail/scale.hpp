#pragma once

#include <chessrl/match/detail/game_catalog.hpp>
#include <chessrl/match/detail/kept_games.hpp>

#include <deque>

// The ladder of opponents that gives each game one scale of strength. See docs/ratings.md.

namespace chessrl {

/// A player with what it may spend, as a rating plays it.
struct Entrant {
    PlayerSpec player;
    Limits limits{};
    /// What its games are kept under, and whether they would come out the same in another program.
    std::string key{};
    bool is_lasting = false;
};

/// The levels of one game. Level 0 plays at random, and has an Elo of 0. The others are the game's bundled model, or
/// the search on material if it has none. It overlooks fewer and fewer of the moves, and then gets more and more nodes.
///
/// A level's Elo follows from its match with the one below. Those of the bundled models are built in, and the rest are
/// played when they are first needed.
class Scale {
public:
    /// `terms` gives the threads, the flag to stop on and the listeners of all its matches.
    Scale(const GameEntry& game, KeptGames& kept, MatchOptions terms);

    /// Of the levels that are known so far.
    [[nodiscard]] const std::vector<double>& elo() const { return elo_; }
    [[nodiscard]] const Entrant& level(std::size_t number);
    [[nodiscard]] bool can_grow() const;
    /// Plays up to this many pairs towards knowing the next level.
    void grow(int pairs);

    /// Its key holds all that its games depend on: the player, its limits, the seed, and this build's rules and search.
    /// Equal players need different values of `copy`.
    [[nodiscard]] Entrant entrant(PlayerSpec player, const Limits& limits, std::uint64_t seed,
                                  std::size_t copy = 0) const;
    /// Plays more pairs between two, and keeps those that are finished, even if it then throws `Interrupted`.
    void play(const Entrant& first, const Entrant& second, int pairs);
    [[nodiscard]] MatchResult between(const Entrant& first, const Entrant& second) const {
        return kept_->between(first.key, second.key);
    }

    /// The Elo between two levels, from their match.
    static double gap_of(const MatchResult& result);
    /// What the built-in figures of a game were measured with: the start of its bundled model's hash.
    static std::string_view measured_model(std::string_view game);
    /// The Elo of a game's bundled model at a rating's usual nodes, if it has one.
    static std::optional<double> bundled_elo(std::string_view game);

private:
    const GameEntry* game_;
    KeptGames* kept_;
    MatchOptions terms_;
    /// A hash of two short games, which changes with the rules, the search or the bundled model.
    std::uint64_t fingerprint_ = 0;
    std::deque<Entrant> levels_;
    std::vector<double> elo_{0};
};

}  // namespace chessrl
