#pragma once

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/models/board_planes.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/models/policy.hpp>

namespace chessrl {

/// A trunk of 3 x 3 convolutions on planes, with a policy head and a tanh value head.
///
/// The policy gives each cell one vector as a move's start and one as its end, and each kind of move has a vector too.
/// A move's logit is (start + kind) · end, so only the legal moves are ever scored.
class ConvNet {
public:
    /// A stem and residual blocks (He et al.), with batch normalisation.
    static constexpr std::string_view resnet = "resnet";
    /// Plain convolutions.
    static constexpr std::string_view cnn = "cnn";
    static constexpr int max_channels = 1024;
    static constexpr int max_blocks = 64;
    using Batch = PlaneBatch;

    struct Trunk {
        static Trunk of_blocks(int blocks, int channels) {
            return {true, std::vector<std::size_t>(1 + 2 * blocks, channels)};
        }
        /// Throws unless the model holds the convolutions of such a network.
        static Trunk of(const Model& model);

        bool residual = false;
        /// The outputs of each convolution.
        std::vector<std::size_t> channels;

        bool operator==(const Trunk&) const = default;
    };

    static bool describes(const Model& model) { return model.architecture == resnet || model.architecture == cnn; }

    /// Random weights.
    ConvNet(const BoardPlanes& encoding, const Trunk& trunk, Random random, Backend& backend = cpu_backend());
    ConvNet(const BoardPlanes& encoding, const Model& model, Backend& backend = cpu_backend());

    [[nodiscard]] const BoardPlanes& encoding() const { return encoding_; }
    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return parameters_; }
    /// The means and variances that its normalisations use for inference.
    [[nodiscard]] const Parameters& statistics() const { return statistics_; }
    [[nodiscard]] Model model(const Parameters& parameters, const Parameters& statistics) const;

    /// The network for inference, with each normalisation folded into its convolution.
    [[nodiscard]] ConvNet folded() const;

    /// Runs on the parameters that `graph` was reset to. Unless it is folded, it normalises by the batch's own moments,
    /// and writes them to `moments` in the layout of `statistics`.
    PolicyOutput forward(GradGraph& graph, const PlaneBatch& batch, Buffer* moments = nullptr) const;

private:
    struct Filter {
        Parameter weight;
        Parameter bias;
        /// Both are there, or neither.
        std::optional<Parameter> scale{};
        std::optional<Parameter> moments{};
    };

    ConvNet(const BoardPlanes& encoding, Trunk trunk, bool normalised, Backend& backend);

    Filter add_filter(const std::string& name, std::size_t side, std::size_t inputs, std::size_t outputs,
                      bool normalised = false);
    std::vector<Filter> add_trunk(bool normalised);
    static Var apply(const Filter& filter, const Var& x, Finish finish, Buffer* moments = nullptr);

    BoardPlanes encoding_;
    Trunk trunk_;
    Parameters parameters_;
    Parameters statistics_;
    std::vector<Filter> filters_;
    Filter starts_;
    Filter ends_;
    Parameter kinds_;
    Filter value_cells_;
    Layer value_hidden_;
    Layer value_;
};

}  // namespace chessrl
