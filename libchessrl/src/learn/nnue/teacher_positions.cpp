#include <chessrl/learn/nnue/detail/teacher_positions.hpp>

namespace chessrl {

TeacherPositions::TeacherPositions(const PlayerSpec& teacher, const NnueSettings& settings)
    : settings_(settings), own_scale_(teacher.is_outside_engine() ? settings.score_scale : score_per_logit) {
    teacher.require_scores(Chess::name);
    teacher_ = teacher.player<Chess>();
    agents_.push_back(teacher_.make_agent({.hash_bytes = hash_bytes_for(settings.teacher_nodes)}));
    is_static_ = settings.teacher_nodes == 0 && agents_[0]->static_score(Chess::start());
    if (settings.teacher_nodes > 0) {
        limits_ = teacher.node_limits(settings.teacher_nodes);
    } else {
        limits_ = is_static_ ? soft_limits(nodes_of_sample_games) : teacher.shallowest_limits();
    }
}

void TeacherPositions::play(Random random, int worker, const std::atomic<bool>* stop, Bytes& samples) {
    auto& agent = agents_[worker];
    if (!agent) agent = teacher_.make_agent({.hash_bytes = hash_bytes_for(settings_.teacher_nodes), .stop = stop});
    Limits limits = limits_;
    limits.stop = stop;
    teach_game<Chess>(*agent, {}, limits, is_static_, random, [&](const chess::Position& position, int score) {
        const int scaled = std::clamp(score * settings_.score_scale / own_scale_, -max_evaluation, max_evaluation);
        const ScoredPosition scored{position, {}, static_cast<std::int16_t>(scaled), Result::unfinished};
        ByteWriter(samples).write(BulletRecord::of(scored));
    });
}

void TeacherPositions::read(std::uint64_t steps, std::span<BulletRecord> batch, StepContext& context) {
    // A search's label costs far more than learning it, so it is learned several times.
    const std::uint64_t passes = is_static_ ? 1 : 4;
    // The windows double until they fill the buffer, so that the first steps do not wait long.
    const std::uint64_t most_batches = std::max<std::uint64_t>(settings_.shuffle_buffer / batch.size(), 1);
    std::uint64_t first = 0;
    std::uint64_t batches = 1;
    while (batches < most_batches && steps >= first + passes * batches) {
        first += passes * batches;
        batches = std::min(2 * batches, most_batches);
    }
    first = steps - (steps - first) % (passes * batches);

    if (loaded_ != first) {
        agents_.resize(std::max<std::size_t>(agents_.size(), context.workers()));
        const LessonGame game = [&](Random random, int worker, Bytes& samples) {
            in_context("the teacher " + quote(teacher_.name),
                       [&] { play(random, worker, context.stop_flag(), samples); });
        };
        loaded_.reset();
        lessons_ = {};  // so that two windows are never in memory together
        lessons_ = Lessons(context, game, sizeof(BulletRecord), batches * batch.size(),
                           Random(settings_.seed, {1, first}), passes);
        loaded_ = first;
    }
    for (std::size_t next = (steps - first) * batch.size(); BulletRecord & record : batch)
        std::memcpy(&record, lessons_[next++], sizeof record);
    // An outside engine may move without saying what it thinks, which would read as a score of zero.
    constexpr std::size_t telling_batch = 32;
    if (!is_static_ && batch.size() >= telling_batch &&
        std::ranges::all_of(batch, [](const auto& one) { return one.score == 0; }))
        fail("the teacher {} gives no scores for its moves", quote(teacher_.name));
}

}  // namespace chessrl
