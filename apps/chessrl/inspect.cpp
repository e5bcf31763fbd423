#include <chessrl/core/sha256.hpp>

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
    JsonObject shapes;
    for (const auto& [tensor_name, tensor] : model.file.tensors) {
        if (tensor_name.starts_with("state.")) continue;
        shapes.add_json(tensor_name, tensor.shape.text());
        text += fmt::format("  {:<24}{} {}\n", one_line(tensor_name), tensor.type, tensor.shape.text());
    }
    json.add("tensors", shapes).add_json("recipe", model.recipe);
    print_result(common.json, json, text + fmt::format("{:<18}{}", "recipe", one_line(model.recipe)));
}

}  // namespace chessrl::cli
