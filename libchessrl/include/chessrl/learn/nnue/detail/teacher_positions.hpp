#pragma once

#include <chessrl/data/detail/bullet_record.hpp>
#include <chessrl/learn/jobs/detail/scorer.hpp>
#include <chessrl/learn/nnue/detail/nnue_records.hpp>
#include <chessrl/learn/nnue/detail/nnue_settings.hpp>
#include <chessrl/learn/teaching/detail/lessons.hpp>
#include <chessrl/match/detail/player_spec.hpp>

namespace chessrl {

/// Positions without end that a teacher has scored, in place of files. They come in windows, each of which follows
/// from the seed and its number. So a checkpoint need not hold them.
class TeacherPositions {
public:
    /// Throws if the teacher gives no scores.
    TeacherPositions(const PlayerSpec& teacher, const NnueRecords& records, const NnueSettings& settings);

    /// Gives the batch of the step that follows this many. It may run chunks, and throw `Interrupted`.
    void read(std::uint64_t steps, std::span<std::byte> batch, StepContext& context);

private:
    void play(Random random, Scorer& teacher, const std::atomic<bool>* stop, Bytes& samples) const;

    Scorers teachers_;
    NnueRecords records_;
    NnueSettings settings_;
    /// Whether the labels are static scores.
    bool is_static_ = false;
    Limits limits_;
    /// The teacher's score of a logit of 1.
    int own_scale_;

    /// The first step of the window that `lessons_` holds.
    std::optional<std::uint64_t> loaded_;
    Lessons lessons_;
};

}  // namespace chessrl
