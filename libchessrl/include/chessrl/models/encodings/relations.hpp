#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl {

/// A relation's two weights in one number, so that one multiplication serves both.
constexpr std::int64_t weight_pair(std::int32_t early, std::int32_t late) {
    return early + late * (std::int64_t{1} << 32);
}

/// The sum of each count times its weight at the board's stage. `weights` has White's `weight_pair`s, then Black's.
template <class G>
CHESSRL_INLINE std::int32_t weigh_relations(const PieceSets& pieces, const std::int64_t* weights) {
    std::int64_t sum = 0;
    G::for_each_relation(
        pieces, [&](Color color, int index, int count) { sum += weights[color * G::relations + index] * count; });
    const std::int64_t early = static_cast<std::int32_t>(sum);
    const std::int64_t late = (sum - early) >> 32;
    const int stage = G::stage(pieces);
    return static_cast<std::int32_t>((early * stage + late * (first_stage - stage)) / first_stage);
}

/// A game's relations as data, for code that is compiled once for all games.
struct Relations {
    template <class G>
    static Relations of();

    /// For each side.
    std::size_t size = 0;
    /// Adds White's counts and then Black's to `counts`, and returns the stage.
    int (*count)(const PieceSets& pieces, float* counts) = nullptr;
    std::int32_t (*weigh)(const PieceSets& pieces, const std::int64_t* weights) = nullptr;
};

template <class G>
Relations Relations::of() {
    return isa::dispatch([]<class Target>(Target) -> Relations {
        const auto count = [](const PieceSets& pieces, float* counts) {
            return Target::call([&pieces, counts] {
                G::for_each_relation(pieces, [=](Color color, int index, int count) {
                    counts[color * G::relations + index] += static_cast<float>(count);
                });
                return G::stage(pieces);
            });
        };
        const auto weigh = [](const PieceSets& pieces, const std::int64_t* weights) {
            return Target::call([&pieces, weights] { return weigh_relations<G>(pieces, weights); });
        };
        return {G::relations, count, weigh};
    });
}

// These are long, so the library compiles them once.
struct Chess;
extern template Relations Relations::of<Chess>();

}  // namespace chessrl
