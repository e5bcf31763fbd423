#pragma once

#include <chessrl/data/detail/books.hpp>
#include <chessrl/data/detail/compression.hpp>
#include <chessrl/learn/datagen/datagen.hpp>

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
    struct PlayedGame {
        std::vector<ScoredPosition> positions;
        std::uint64_t nodes = 0;
        double search_seconds = 0;
    };

    DatagenJob(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed, int workers,
               Book<Chess> book);

    StepReport step(StepContext& context) override;
    [[nodiscard]] TensorFile write_state() const override;

    [[nodiscard]] std::size_t games_in_next_step() const;
    [[nodiscard]] GameState<Chess> opening(std::uint64_t number, int attempt, Random& random) const;
    /// False if the opening is too one-sided.
    bool play_out(Agent<Chess>& agent, GameState<Chess> game, const Limits& limits, PlayedGame& played) const;
    [[nodiscard]] PlayedGame play(std::uint64_t number, Agent<Chess>& agent, const std::atomic<bool>* stop) const;
    void encode(const PlayedGame& played, ByteWriter& result) const;

    Player<Chess> player_;
    bool is_outside_engine_;
    Limits limits_;
    DatagenSettings settings_;
    const PositionFormat* format_;
    Compression compression_;
    std::uint64_t wanted_positions_;
    std::uint64_t seed_;
    std::size_t workers_;
    Book<Chess> book_;
    std::vector<std::unique_ptr<Agent<Chess>>> agents_;

    /// Since this object was made.
    DatagenProgress own_{};
};

}  // namespace chessrl
