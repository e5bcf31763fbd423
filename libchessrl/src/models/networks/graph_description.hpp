#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/models/nnue/detail/features.hpp>

// A layer graph as it was described, checked as far as that can be done without a game.

namespace chessrl {

struct LayerDescription {
    enum class Type : std::uint8_t {
        sparse,
        dense,
        conv,
        add,
        multiply,
        concat,
        slice,
        pool,
        squeeze_excite,
        batch_norm,
        layer_norm,
        activation,
        relations,
        related,
        patterns,
        tuples,
        moves,
        // The heads.
        value,
        square_policy,
        cell_policy,
    };

    /// In `inputs`, the encoded position.
    static constexpr std::size_t position = SIZE_MAX;
    /// In `outputs`, one for each place where a move can start or end.
    static constexpr int one_for_each_place = -1;
    static constexpr int max_outputs = 4096;

    [[nodiscard]] bool reads_sparse_input() const {
        return type == Type::sparse || (type >= Type::relations && type <= Type::moves);
    }
    [[nodiscard]] bool is_head() const { return type >= Type::value; }
    [[nodiscard]] bool is_policy() const { return type > Type::value; }

    std::string name;
    Type type = Type::dense;
    /// The indices of earlier layers.
    std::vector<std::size_t> inputs;
    /// The layer that a convolution adds before its activation.
    std::optional<std::size_t> residual;

    int outputs = 0;
    Activation activation = Activation::identity;
    bool bias = true;
    int size = 3;
    bool normalised = false;
    int buckets = 1;
    KingBuckets king_buckets;
    std::vector<float> factors;
    int first = 0;
    int phases = 3;
    /// For the value head: whether the reward is tanh of its input. If not, the input is a logit.
    bool tanh_form = true;

    /// These only shape the random weights. A negative gain and a fan-in of 0 stand for the usual ones.
    double gain = -1;
    int fan_in = 0;
    double scale = 1;
};

struct GraphDescription {
    static constexpr std::size_t max_layers = 1024;

    /// Throws, naming the layer, if the description is not valid.
    explicit GraphDescription(std::string_view json);

    /// As `Network::graph` gives it.
    [[nodiscard]] std::string spelled_out() const;
    [[nodiscard]] bool has_policy() const;
    [[nodiscard]] bool reads_move_facts() const;
    /// Such as `layer 3 "trunk"`, for messages.
    [[nodiscard]] std::string label(std::size_t index) const;

    std::string encoding;
    int views = 1;
    std::vector<LayerDescription> layers;
};

}  // namespace chessrl
