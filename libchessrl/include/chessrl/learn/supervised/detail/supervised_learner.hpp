#pragma once

#include <chessrl/learn/supervised/detail/supervised_trainer.hpp>

namespace chessrl {

/// Learns the moves and results of recorded games. See docs/supervised.md.
template <Game G>
class SupervisedLearner final : public SupervisedTrainer {
public:
    /// Reads the games. Starts from random weights, or from those of `init`.
    explicit SupervisedLearner(RecordFiles& games, const SupervisedSettings& settings = {}, const Model* init = nullptr,
                               Backend& backend = cpu_backend())
        : SupervisedTrainer(GameEncodings::of<G>(), G::record_extension, settings,
                            DataSet::read<G>(games, data_options(settings, init)), init, backend) {
        games.note(data().summary());
        for (const std::filesystem::path& file : games.files()) add_input(file);
    }

private:
    void add_example(DataSet::Part part, std::uint64_t index, Examples& examples, Bytes& scratch) const override {
        examples.add(network(), data().template sample<G>(part, index, scratch));
    }
};

}  // namespace chessrl
