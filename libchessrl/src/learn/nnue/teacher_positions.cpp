#include <chessrl/learn/nnue/detail/teacher_positions.hpp>

namespace chessrl {

TeacherPositions::TeacherPositions(const PlayerSpec& teacher, const NnueRecords& records, const NnueSettings& settings)
    : teachers_(teacher, records.game(), settings.teacher_nodes),
      records_(records),
      settings_(settings),
      is_static_(settings.teacher_nodes == 0 &&
                 Scorers(teacher, records.game(), 0).use(0, std::mem_fn(&Scorer::has_static_scores))),
      own_scale_(teacher.is_outside_engine() ? settings.score_scale : score_per_logit) {
    if (settings.teacher_nodes > 0) {
        limits_ = teacher.node_limits(settings.teacher_nodes);
    } else {
        limits_ = is_static_ ? soft_limits(nodes_of_sample_games) : teacher.shallowest_limits();
    }
}

void TeacherPositions::play(Random random, Scorer& teacher, const std::atomic<bool>* stop, Bytes& samples) const {
    Limits limits = limits_;
    limits.stop = stop;
    teacher.teach(limits, is_static_, random, [&](ScoredPosition scored) {
        scored.score = static_cast<std::int16_t>(
            std::clamp(scored.score * settings_.score_scale / own_scale_, -max_evaluation, max_evaluation));
        records_.write(scored, ByteWriter(samples).extend(records_.size()));
    });
}

void TeacherPositions::read(std::uint64_t steps, std::span<std::byte> batch, StepContext& context) {
    const std::size_t size = records_.size();
    const std::size_t count = batch.size() / size;
    // A search's label costs far more than learning it, so it is learned several times.
    const std::uint64_t passes = is_static_ ? 1 : 4;
    // The windows double until they fill the buffer, so that the first steps do not wait long.
    const std::uint64_t most_batches = std::max<std::uint64_t>(settings_.shuffle_buffer / count, 1);
    std::uint64_t first = 0;
    std::uint64_t batches = 1;
    while (batches < most_batches && steps >= first + passes * batches) {
        first += passes * batches;
        batches = std::min(2 * batches, most_batches);
    }
    first = steps - (steps - first) % (passes * batches);

    if (loaded_ != first) {
        teachers_.prepare(context);
        const LessonGame game = [&](Random random, int worker, Bytes& samples) {
            teachers_.use(worker, [&](Scorer& teacher) { play(random, teacher, context.stop_flag(), samples); });
        };
        loaded_.reset();
        lessons_ = {};  // so that two windows are never in memory together
        lessons_ = Lessons(context, game, size, batches * count, Random(settings_.seed, {1, first}), passes);
        loaded_ = first;
    }
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&batch[i * size], lessons_[(steps - first) * count + i], size);
}

}  // namespace chessrl
