#pragma once

#include <chessrl/data/detail/compression.hpp>
#include <chessrl/learn/datagen/datagen.hpp>
#include <chessrl/learn/jobs/detail/job_games.hpp>

#include "learn/datagen/appending_job.hpp"

namespace chessrl {

/// Each step plays the next games by their numbers, and encodes them. A game depends only on its number, so the size of
/// a step may follow the threads without changing the file.
class DatagenJob final : public AppendingJob {
public:
    /// `workers` counts the threads of all ranks.
    DatagenJob(const PlayerSpec& player, const DatagenOptions& options, const std::filesystem::path& checkpoint,
               std::uint64_t seed, int workers);

    [[nodiscard]] std::optional<std::uint64_t> last_step() const override;

    [[nodiscard]] DatagenProgress totals() const;

    /// The seed of the run that left this state.
    static std::uint64_t seed_of(const TensorFile& state) { return state.count("state.seed"); }

private:
    DatagenJob(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed, int workers, AnyBook book);

    StepReport step(StepContext& context) override;
    [[nodiscard]] TensorFile write_state() const override;

    [[nodiscard]] std::size_t games_in_next_step() const;
    [[nodiscard]] int random_plies(std::uint64_t number, int attempt, Random& random) const;
    [[nodiscard]] std::vector<ScoredPosition> play(std::uint64_t number, Scorer& scorer, const std::atomic<bool>* stop,
                                                   SearchCost& cost) const;

    Scorers scorers_;
    Limits limits_;
    DatagenSettings settings_;
    const PositionFormat* format_;
    Compression compression_;
    std::uint64_t wanted_positions_;
    std::uint64_t seed_;
    std::size_t workers_;
    AnyBook book_;

    /// Since this object was made.
    DatagenProgress own_{};
};

}  // namespace chessrl
