#include <chessrl/models/networks/detail/conv_net.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>

namespace chessrl {
namespace {

std::string trunk_name(std::size_t layer) { return fmt::format("trunk{:03}", layer); }

std::string trunk_layer(std::size_t layer, int channels, std::string_view options) {
    return fmt::format(R"({{"name": "{}", "type": "conv", "outputs": {}, "activation": "relu", {}}},)",
                       trunk_name(layer), channels, options);
}

/// The value starts at zero.
std::string with_heads(const std::string& trunk, View view) {
    return fmt::format(R"({{"encoding": "{}", "layers": [{}
        {{"name": "policy", "type": "cell_policy"}},
        {{"name": "value.cells", "type": "conv", "size": 1, "outputs": 32, "activation": "relu", "gain": 1.4}},
        {{"type": "pool"}},
        {{"name": "value.hidden", "type": "dense", "outputs": 64, "activation": "relu", "gain": 1.4}},
        {{"name": "value.output", "type": "dense", "outputs": 1, "gain": 0}},
        {{"type": "value", "form": "tanh"}}]}})",
                       encoding_name(Encoding::Kind::planes, view), trunk);
}

std::string describe_resnet(const GameEncodings& /*game*/, const NetworkDesign& design) {
    constexpr std::string_view normalised = R"("norm": "batch", "gain": 1)";
    const int channels = design.widths.back();
    std::string trunk = trunk_layer(0, channels, normalised);
    for (int block = 0; block < design.blocks; ++block) {
        // A block that adds little at first lets a deep trunk learn as quickly as a shallow one.
        const std::string ending = fmt::format(R"({}, "scale": 0.3, "add": "{}")", normalised, trunk_name(2 * block));
        trunk += trunk_layer(2 * block + 1, channels, normalised) + trunk_layer(2 * block + 2, channels, ending);
    }
    return with_heads(trunk, design.view);
}

std::string describe_cnn(const GameEncodings& /*game*/, const NetworkDesign& design) {
    std::vector<int> widths = design.widths;
    if (widths.size() == 1) widths = {(widths[0] + 1) / 2, widths[0]};
    std::string trunk;
    for (std::size_t layer = 0; layer < widths.size(); ++layer)
        trunk += trunk_layer(layer, widths[layer], R"("gain": 1.4)");
    return with_heads(trunk, design.view);
}

NetworkDesign cnn_design(const Model& model) {
    NetworkDesign design{.network = model.architecture, .view = view_of_encoding(model.encoding)};
    do {
        if (design.widths.size() > 2 * max_residual_blocks)
            fail("the model has more than {} convolutions", 2 * max_residual_blocks + 1);
        design.widths.push_back(stored_width(model, trunk_name(design.widths.size()), max_conv_channels));
    } while (model.file.tensors.contains(trunk_name(design.widths.size()) + ".weight"));
    return design;
}

NetworkDesign resnet_design(const Model& model) {
    NetworkDesign design = cnn_design(model);
    if (design.widths.size() % 2 == 0) fail("the model's last residual block is not whole");
    design.blocks = static_cast<int>(design.widths.size() / 2);
    design.widths.resize(1);
    return design;
}

}  // namespace

Architecture resnet_architecture() { return graph_family("resnet", describe_resnet, resnet_design, true); }

Architecture cnn_architecture() { return graph_family("cnn", describe_cnn, cnn_design, true); }

}  // namespace chessrl
