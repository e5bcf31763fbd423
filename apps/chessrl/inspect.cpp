#include <chessrl/chessrl.hpp>

#include <sstream>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_inspect(const CommonArguments& common, const std::string& name) {
    const Model model = find_model(name);
    std::ostringstream bytes;
    model.to_file().write_as_read(bytes);
    const std::string hash = sha256(bytes.view());

    Json json;
    std::string text;
    const auto add = [&](const char* key, const auto& value) {
        json[key] = value;
        text += fmt::format("{:<18}{}\n", key, one_line(fmt::to_string(value)));
    };
    add("architecture", model.architecture);
    add("game", model.game);
    add("encoding", model.encoding);
    add("plays", model.plays);
    add("parameters", model.parameter_count());
    add("bytes", bytes.view().size());
    add("sha256", hash);
    if (model.architecture == SparseNetwork::name) {
        const auto counts = SparseNetwork(GameEncodings::of(model).pieces, model).counts();
        std::vector<std::string> sizes;
        for (const std::size_t size : counts.layer_sizes) sizes.push_back(std::to_string(size));
        json["layers"] = counts.layer_sizes;
        text += fmt::format("{:<18}{}\n", "layers", join(sizes, " "));
        add("nonzero_weights", counts.nonzero_weights);
        add("nonzero_biases", counts.nonzero_biases);
        add("dense_equivalent", counts.dense_equivalent);
    }
    Json shapes = Json::object();
    for (const auto& [tensor_name, tensor] : model.file.tensors) {
        if (tensor_name.starts_with("state.")) continue;
        shapes[tensor_name] = std::vector(tensor.shape.sizes().begin(), tensor.shape.sizes().end());
        if (model.architecture == SparseNetwork::name) continue;  // its layers have said it all
        text += fmt::format("  {:<24}{} {}\n", one_line(tensor_name), tensor.type, tensor.shape.text());
    }
    json["tensors"] = shapes;
    // Printing JSON recurses, so what lies deeper than any real recipe does is refused.
    const auto shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > 32) fail("the recipe is nested more than 32 deep");
        return true;
    };
    json["recipe"] = Json::parse(model.recipe, shallow, /*allow_exceptions=*/false);
    if (json["recipe"].is_discarded()) fail("the recipe is not valid JSON");
    print_result(common.json, json, text + fmt::format("{:<18}{}", "recipe", one_line(model.recipe)));
}

}  // namespace chessrl::cli
