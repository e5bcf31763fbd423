#pragma once

#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/data/detail/position_formats.hpp>
#include <chessrl/match/detail/player_spec.hpp>

#include <atomic>

// Self-play that writes scored positions, for this library's trainer or any other. See docs/data.md.

namespace chessrl {

/// What decides the games. A resumed file must have the same.
struct DatagenSettings {
    /// A soft limit: an alpha-beta search finishes the iteration in which it passes this. Other players get a hard one.
    int nodes = 5000;
    /// Either takes the place of `nodes` if it is not zero. A time, in milliseconds, is only for outside engines.
    int depth = 0;
    int movetime = 0;
    /// Each game starts with this many random plies, or one more. By default it is 8, and 0 after a book's position.
    /// Starts that come round again get enough to keep their games apart.
    std::optional<int> random_plies{};
    /// A start is passed over if its first score is further from zero than this. Zero is no limit.
    int max_opening_score = 1000;
    /// A book of start positions, taken in an order that the seed picks.
    std::filesystem::path openings{};
    bool chess960 = false;
    /// A trainer cannot filter captures out of a format with no moves. So unless this is set, such a format gets only
    /// quiet positions: no check, no capture or promotion as the best move, and no mate score.
    bool all_positions = false;
    /// By default a random one, so that two machines do not make the same games, or that of the file being resumed.
    std::optional<std::uint64_t> seed{};
    /// A score and a number of moves, after which a decided game ends. A single 0 plays every game out.
    std::vector<int> adjudicate_win{0};

    /// The fields that always have a value.
    SettingList describe();
};

/// Totals of the whole file, but for the last three, which are of this call.
struct DatagenProgress {
    std::uint64_t seed = 0;
    std::uint64_t positions = 0;
    std::uint64_t games = 0;
    std::uint64_t new_positions = 0;
    std::uint64_t nodes = 0;
    /// The time inside the searches, summed over the threads.
    double search_seconds = 0;
    double seconds = 0;
    bool interrupted = false;
};

struct DatagenOptions {
    /// Beside it goes a small file with `.checkpoint` added to the name.
    std::filesystem::path out{};
    /// By default the one that the ending of `out` names.
    const PositionFormat* format = nullptr;
    /// It stops after the game that reaches this many.
    std::uint64_t positions = 0;
    DatagenSettings settings{};
    /// 0 for one on each core.
    int threads = 0;
    /// Go on with the file, also beyond the count that it was first asked for.
    bool resume = false;
    /// Start again in a file that an earlier call wrote.
    bool force = false;
    const std::atomic<bool>* stop = nullptr;
    /// Ranks that share the games. Only rank 0 writes.
    Cluster* cluster = nullptr;
    std::function<void(const DatagenProgress&)> on_progress{};
    Notes notes{};
    std::string game{Chess::name};
};

/// Has the player play itself, and appends whole games to the file. With one of the
/// library's players the bytes depend only on the player, the settings and the seed, and not on threads, ranks or
/// stops.
DatagenProgress generate_positions(const PlayerSpec& player, const DatagenOptions& options);

}  // namespace chessrl
