#include <chessrl/models/networks/detail/layer_graph.hpp>
#include <chessrl/models/networks/detail/value_cnn.hpp>

namespace chessrl {
namespace {

std::string filter_name(std::size_t layer) { return fmt::format("conv{:03}", layer); }

std::string describe_value_cnn(const GameEncodings& /*game*/, const NetworkDesign& design) {
    std::string filters;
    for (std::size_t layer = 0; layer == 0 || layer + 1 < design.widths.size(); ++layer) {
        filters += fmt::format(R"({{"name": "{}", "type": "conv", "outputs": {}, "activation": "relu"}},)",
                               filter_name(layer), design.widths[layer]);
    }
    return fmt::format(R"({{"encoding": "piece-planes", "layers": [{}
        {{"type": "pool"}},
        {{"name": "hidden", "type": "dense", "outputs": {}, "activation": "relu", "gain": 1.4}},
        {{"name": "output", "type": "dense", "outputs": 1, "gain": 0.5}},
        {{"type": "value", "form": "logit"}}]}})",
                       filters, design.widths.back());
}

NetworkDesign value_cnn_design(const Model& model) {
    NetworkDesign design{.network = model.architecture, .view = View::white};
    do {
        design.widths.push_back(stored_width(model, filter_name(design.widths.size()), max_value_cnn_width));
    } while (model.file.tensors.contains(filter_name(design.widths.size()) + ".weight"));
    design.widths.push_back(stored_width(model, "hidden", max_value_cnn_width));
    return design;
}

}  // namespace

Architecture value_cnn_architecture() { return graph_family("value-cnn", describe_value_cnn, value_cnn_design, false); }

}  // namespace chessrl
