#include <chessrl/core/sha256.hpp>
#include <chessrl/models/sparse_network.hpp>

#include <sstream>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_inspect(const CommonArguments& common, const std::string& name) {
    const Model model = find_model(name);
    std::ostringstream bytes;
    model.write(bytes);
    const std::string hash = sha256(bytes.view());

    JsonObject json;
    std::string text;
    const auto add = [&](std::string_view key, const auto& value) {
        json.add(key, value);
        text += fmt::format("{:<18}{}\n", key, one_line(fmt::to_string(value)));
    };
    add("architecture", model.architecture);
    add("game", model.game);
    add("encoding", model.encoding);
    add("plays", model.plays);
    add("parameters", model.parameter_count());
    add("bytes", bytes.view().size());
    add("sha256", hash);
    if (model.architecture == SparseNetwork::architecture) {
        const auto counts =
            with_game(model.game, [&]<class G>(G) { return SparseNetwork(PieceSquares::of<G>(), model).statistics(); });
        std::vector<std::string> sizes;
        for (const std::size_t size : counts.layer_sizes) sizes.push_back(std::to_string(size));
        json.add_json("layers", fmt::format("[{}]", join(sizes, ", ")));
        text += fmt::format("{:<18}{}\n", "layers", join(sizes, " "));
        add("nonzero_weights", counts.nonzero_weights);
        add("nonzero_biases", counts.nonzero_biases);
        add("dense_equivalent", counts.dense_equivalent);
    }
    JsonObject shapes;
    for (const auto& [tensor_name, tensor] : model.file.tensors) {
        if (tensor_name.starts_with("state.")) continue;
        shapes.add_json(tensor_name, tensor.shape.text());
        if (model.architecture == SparseNetwork::architecture) continue;  // its layers have said it all
        text += fmt::format("  {:<24}{} {}\n", one_line(tensor_name), tensor.type, tensor.shape.text());
    }
    json.add("tensors", shapes).add_json("recipe", model.recipe);
    print_result(common.json, json, text + fmt::format("{:<18}{}", "recipe", one_line(model.recipe)));
}

}  // namespace chessrl::cli
