#pragma once

#include <chessrl/autodiff/detail/parameters.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <filesystem>

namespace chessrl {

/// A network's weights and all that is needed to play them. Copies share the weights. See docs/model-file.md.
struct Model {
    std::string game{};
    std::string encoding{};
    std::string architecture{};
    /// How it plays when nothing else is asked for, such as "alphabeta".
    std::string plays{};
    /// JSON: the learner, its settings and the step count.
    std::string recipe = "{}";
    /// The tensors. A checkpoint is a model with more of them, all named `state.*`, and with more metadata.
    TensorFile file{};
    /// The file that `load` read it from, which no run or match will then write to. It is not part of the contents.
    std::filesystem::path source{};

    /// The model in a file's contents, and the contents that hold this model.
    static Model from_file(TensorFile contents);
    [[nodiscard]] TensorFile to_file() const;

    static Model read(std::istream& in);
    /// Errors name the path.
    static Model load(const std::filesystem::path& path);
    void write(std::ostream& out) const;
    /// Replaces the file atomically. Throws if it is there and is not a model, since it is then someone else's.
    void save(const std::filesystem::path& path) const;

    /// Stores each parameter as the tensor of its name.
    void add(const Parameters& parameters);
    /// Sets each parameter from the tensor of its name, which must have its shape.
    void fill(Parameters& parameters) const;
    /// The model in a checkpoint.
    [[nodiscard]] Model without_state() const;
    /// Throws if a float tensor holds an infinity or a NaN.
    void check_finite() const { file.check_finite(); }
    /// Throws unless the model is for this game, in this encoding.
    void expect(std::string_view wanted_game, std::string_view wanted_encoding) const;

    /// The number of floats outside `state.*`.
    [[nodiscard]] std::size_t parameter_count() const;
};

/// Whether the library has a model of this game built in, as it has for chess and both kinds of draughts.
bool has_default_model(std::string_view game);
/// That model. Throws if there is none.
Model default_model(std::string_view game);
/// That of chess. A program that asks for no other does not hold them.
Model default_model();

}  // namespace chessrl
