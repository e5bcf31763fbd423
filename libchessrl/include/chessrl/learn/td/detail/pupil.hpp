#pragma once

#include <chessrl/learn/td/detail/td_settings.hpp>
#include <chessrl/learn/teaching/detail/lessons.hpp>
#include <chessrl/learn/trainer.hpp>

namespace chessrl {

/// The plain network of `td --form plain`. It would need far more games than td's own network does, so that one
/// learns from the search, and this one from its static scores.
class Pupil {
public:
    Pupil(const GameEncodings& game, const TdSettings& settings, Backend& backend);

    /// Learns from about `count` samples of these games, each a packed board and its target. Returns the mean loss.
    double learn(StepContext& context, const LessonGame& play, std::size_t count, Random random);

    [[nodiscard]] const Trainer& trainer() const { return trainer_; }
    Trainer& trainer() { return trainer_; }

private:
    std::size_t board_size_;
    std::size_t hidden_;
    Trainer trainer_;
};

/// Fills a shard with samples that are each a packed board and its target. They take the game's symmetries in turn.
void add_packed_samples(Shard& shard, const auto& samples) {
    const Encoding& encoding = shard.network().encoding();
    for (std::size_t i = shard.first; i < shard.last; ++i) {
        encoding.add_packed(samples(i), shard.inputs, /*symmetry=*/i);
        std::memcpy(&shard.targets.emplace_back(), samples(i) + encoding.pieces.packed_size(), sizeof(float));
    }
}

}  // namespace chessrl
