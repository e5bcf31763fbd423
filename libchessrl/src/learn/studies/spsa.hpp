#pragma once

#include <chessrl/data/detail/books.hpp>
#include <chessrl/learn/jobs/detail/job_games.hpp>
#include <chessrl/learn/studies/detail/tune.hpp>

namespace chessrl {

/// Each step plays its pairs around the same values, each pair in its own directions, and then moves the values once.
class Spsa final : public Job {
public:
    Spsa(const UciPlayer& engine, const TuneSettings& settings, const JobOptions& job);

    [[nodiscard]] const std::vector<TunedOption>& options() const { return plan_.options; }
    [[nodiscard]] const std::vector<double>& values() const { return values_; }

private:
    /// What the settings come to, once the engine and the book have been read.
    struct Plan {
        Plan(UciPlayer engine, const TuneSettings& settings, const JobOptions& job);

        UciPlayer engine;
        TuneSettings settings;
        GameTerms terms;
        std::string engine_name;
        std::vector<TunedOption> options;
        AnyBook book;

        [[nodiscard]] JobInfo info() const;
    };

    explicit Spsa(Plan plan);

    StepReport step(StepContext& context) override;
    [[nodiscard]] TensorFile write_state() const override;
    void read_state(const TensorFile& state) override;

    /// 1 or -1 for each option, in the pair with this number.
    [[nodiscard]] std::vector<double> directions(std::uint64_t pair) const;
    /// The engine with each value moved by `sign` times its step in its direction.
    [[nodiscard]] UciPlayer perturbed(std::uint64_t pair, double sign) const;
    void play_pair(std::uint64_t pair, const std::atomic<bool>* stop, ByteWriter& result) const;

    Plan plan_;
    std::vector<double> values_;
};

}  // namespace chessrl
