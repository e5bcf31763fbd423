#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/detail/nnue_shape.hpp>
#include <chessrl/learn/td/detail/pupil.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

namespace chessrl {

Pupil::Pupil(const GameEncodings& game, const TdSettings& settings, Backend& backend)
    : board_size_(game.pieces.packed_size()),
      hidden_(settings.hidden),
      trainer_(game,
               std::make_shared<Nnue>(game.pieces, with_shape({.linear_path = false}, settings),
                                      Random(Random(settings.seed).next()), backend),
               {.weight_decay = 0.01, .averaging = 16, .updates_per_averaging = 4, .max_weight = plain_clip}) {}

double Pupil::learn(StepContext& context, const LessonGame& play, std::size_t count, Random random) {
    constexpr std::size_t most_in_memory = std::size_t{1} << 21;
    // The first steps are short, and more updates serve them better than larger ones.
    const std::size_t batch = std::min<std::size_t>(1 + trainer_.state().adam.steps / 1024, 16) * 1024;
    // Each shard has a gradient of its own, which costs as much to clear and add as some samples for each hidden unit.
    const std::size_t shards = std::max<std::size_t>(batch / std::max<std::size_t>(4 * hidden_, 512), 2);
    KahanSum losses;
    std::size_t done = 0;
    for (const std::size_t updates = std::max<std::size_t>(count / batch, 1); done < updates;) {
        const Lessons lessons(context, play, board_size_ + sizeof(float),
                              std::min(updates - done, most_in_memory / batch) * batch, Random(random.next()));
        const ProfileZone zone("teaching: update");
        for (std::size_t first = 0; first < lessons.size(); first += batch, ++done) {
            const auto loss = [&](Shard& shard) {
                add_packed_samples(shard, [&](std::size_t i) { return lessons[first + i]; });
                minimise_value_loss(shard, shard.inputs, shard.targets);
            };
            const Schedule schedule{
                .lr = 0.003, .decay = 0.5, .scale = 8000, .progress = static_cast<double>(trainer_.state().adam.steps)};
            losses.add(trainer_.update(context, {batch, shards, loss}, schedule).loss());
        }
    }
    return losses.value() / static_cast<double>(done);
}

}  // namespace chessrl
