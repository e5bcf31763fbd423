#pragma once

#include <chessrl/learn/catalog.hpp>

namespace chessrl {

struct VerifyOptions {
    /// The model and the games that the run started from, if it had any.
    const Model* init = nullptr;
    RecordFiles* data = nullptr;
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

    [[nodiscard]] bool same() const { return given == retrained; }
};

/// Trains again from a model's recipe, and writes no file. A checkpoint stands for its model. Throws if the init model
/// or the data is missing, or is not what the recipe names.
Verification verify(const Model& model, const VerifyOptions& options = {});

}  // namespace chessrl
