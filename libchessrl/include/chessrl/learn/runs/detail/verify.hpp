#pragma once

#include <chessrl/learn/catalog.hpp>

namespace chessrl {

struct VerifyOptions {
    /// The model and the games that the run started from, if it had any.
    const Model* init = nullptr;
    TrainingData* data = nullptr;
    /// 0 for one on each core.
    int threads = 0;
    /// Gets the steps that are done, and how many there are.
    std::function<void(std::uint64_t, std::uint64_t)> on_step{};
};

struct Verification {
    std::uint64_t steps;
    /// SHA-256, of the model and of the one that its recipe gives.
    std::string given;
    std::string retrained;

    /// Whether the two hold the same network. Their hashes may differ all the same, if the model's file is of an older
    /// format or has been saved again by another program.
    bool same;
};

/// Trains again from a model's recipe, and writes no file. A checkpoint stands for its model. Throws if the init model
/// or the data is missing, or is not what the recipe names, or if another revision of the learner made the model.
Verification verify(const Model& model, const VerifyOptions& options = {});

}  // namespace chessrl
