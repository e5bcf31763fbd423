#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/match/detail/match_journal.hpp>

// The options of the commands that play matches, described once for the command line and for Python.

namespace chessrl {

/// The work that the matches are for. Each has its own selection of the settings, and its own number of pairs.
enum class Contest : std::uint8_t { match, tournament, rate_on_levels, rate_on_rungs, rate_on_engines, compare, tune };

/// `describe` gives each field's meaning and range. Zero or an empty value stands for one that was not given.
struct MatchSettings {
    struct SideLimits {
        std::uint64_t nodes = 0;
        int movetime = 0;
        int depth = 0;
        std::string tc{};
    };

    explicit MatchSettings(Contest contest) : contest(contest) {}

    /// Only the settings that the contest heeds.
    SettingList describe();

    Contest contest;
    int pairs = 0;
    SideLimits both{};
    /// For the first player and the second.
    std::array<SideLimits, 2> own{};
    int time_margin = 0;
    std::string openings{};
    bool random_starts = false;
    bool chess960 = false;
    std::vector<int> adjudicate_win{};
    std::vector<int> adjudicate_draw{};
    std::string sprt{};
    std::string sprt_scale = "logistic";
    std::uint64_t seed = 1;
    int threads = 0;
    int gauntlet = 0;
    std::string out{};
    bool resume = false;
    bool force = false;
};

/// How a message names a setting: as `--time-margin`, or as `time_margin`.
enum class Spelling : std::uint8_t { flags, keywords };

std::string spelled(std::string_view setting, Spelling spelling);

/// A match's options, and what else the settings ask of a command that plays matches.
struct ContestOptions : MatchOptions {
    /// As for `round_robin`.
    std::size_t gauntlet = 0;
    MatchJournal::Request journal_request{};

    /// Opens the journal, if one was asked for, and leaves the request empty. On ranks, all must call it.
    void open_journal(std::string_view game, std::span<const PlayerSpec> players);
};

/// The options that the named settings come to. Throws if one is bad, is not the contest's, or would have no effect.
/// Copies of the result share one `book_cache`.
ContestOptions match_options(Contest contest, const SettingValues& named, Spelling spelling = Spelling::keywords);

}  // namespace chessrl
