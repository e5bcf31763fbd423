#pragma once

#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/data/conversion.hpp>
#include <chessrl/match/detail/player_spec.hpp>

// What `chessrl data --rescore` does. See docs/data.md.

namespace chessrl {

struct RescoreProgress {
    /// The positions that are to be scored, and those of them that are done.
    std::uint64_t total = 0;
    std::uint64_t done = 0;
    /// Those that have been written, and those that a filter dropped or that the player gave no score for.
    std::uint64_t positions = 0;
    std::uint64_t skipped = 0;

    // The rest are of this call.

    std::uint64_t newly_done = 0;
    std::uint64_t nodes = 0;
    /// The time inside the player, summed over the threads.
    double search_seconds = 0;
    double seconds = 0;
    bool interrupted = false;
};

struct RescoreOptions {
    /// At most one of these three may be above 0. With none, a position gets the player's static score, or that of its
    /// shallowest search if it has none. A time, in milliseconds, is only for outside engines.
    int nodes = 0;
    int depth = 0;
    int movetime = 0;
    /// 0 for one on each core.
    int threads = 0;
    /// Go on from where an earlier call stopped.
    bool resume = false;
    /// Ranks that share the work. Each reads the inputs, and only rank 0 writes.
    Cluster* cluster = nullptr;
    std::function<void(const RescoreProgress&)> on_progress{};
};

/// Writes what `convert_positions` would, with the player's scores. The moves and the results stay. Until it is whole,
/// the output has `.partial` added to its name. With one of the library's players, its bytes do not depend on threads,
/// ranks or stops.
RescoreProgress rescore_positions(const PlayerSpec& player, const ConversionOptions& conversion,
                                  const RescoreOptions& options);

}  // namespace chessrl
