#pragma once

#include <chessrl/learn/job.hpp>
#include <chessrl/models/detail/model.hpp>

namespace chessrl {

/// A way to learn: a `Job` that makes a model. Derive from this, and `train` supplies budgets, threads, checkpoints,
/// resume and reports.
class Learner : public Job {
public:
    /// The best player so far, with the recipe that made it.
    [[nodiscard]] Model model() const;
    /// The job's state as a model, with more tensors and metadata.
    [[nodiscard]] Model checkpoint() const { return Model::from_file(state()); }
    /// Throws if the checkpoint comes from another learner, game, settings or data.
    void restore(const Model& checkpoint) { resume_from(checkpoint.to_file()); }

    /// Why more steps would not help, and what would. Empty if they may.
    [[nodiscard]] virtual std::string advice() const { return {}; }

    /// The file of the model that it started from. Empty if there was none, or if that was not loaded from a file.
    [[nodiscard]] const std::filesystem::path& init_file() const { return init_file_; }

protected:
    /// `init` is the model that the run starts from, if any.
    explicit Learner(JobInfo info, const Model* init = nullptr);

    [[nodiscard]] virtual Model current_model() const = 0;
    /// Adds tensors and metadata whose names start with `state.`.
    virtual void save(TensorFile& state) const = 0;
    virtual void load(const Model& checkpoint) = 0;

private:
    [[nodiscard]] TensorFile write_state() const final;
    void read_state(const TensorFile& state) final { load(Model::from_file(state)); }

    std::filesystem::path init_file_;
};

/// The SHA-256 of a model's file: of the bytes that it was read from, or else of those that it would write.
std::string sha256(const Model& model);

inline Recipe recipe_of(const Model& model) { return Recipe::parse(model.recipe); }
inline std::string config_of(const Model& model) { return config_of(model.to_file()); }

}  // namespace chessrl
