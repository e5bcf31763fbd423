#include <chessrl/core/detail/math.hpp>
#include <chessrl/search/detail/levels.hpp>

#include <algorithm>
#include <array>

namespace chessrl {
namespace {

/// The effort of each level from the lowest. From zero up, it counts doublings of the smallest search. Below zero, it
/// is the tenths of the moves that are overlooked. `./run bench levels` measures them, and prints a corrected list.
constexpr std::array level_efforts{-8.15F, -7.5F, -6.75F, -5.8F, -4.6F, -2.95F, -0.7F,
                                   2.2F,   3.55F, 4.45F,  5.15F, 5.9F,  6.8F};
static_assert(level_efforts.size() == (Level::highest_elo - Level::lowest_elo) / Level::elo_step + 1);

float effort_at(int elo) {
    if (elo < Level::lowest_elo || elo > Level::highest_elo)
        fail("a level's Elo is from {} to {}, not {}", Level::lowest_elo, Level::highest_elo, elo);
    const auto [below, beyond] = std::div(elo - Level::lowest_elo, Level::elo_step);
    if (beyond == 0) return level_efforts[below];
    return level_efforts[below] +
           (level_efforts[below + 1] - level_efforts[below]) * static_cast<float>(beyond) / Level::elo_step;
}

}  // namespace

Level::Level(int elo)
    : nodes(static_cast<std::uint64_t>(16 * math::pow(2, std::max(effort_at(elo), 0.0F)))),
      oversight(std::max(-effort_at(elo), 0.0F) / 10) {}

}  // namespace chessrl
