#include <chessrl/core/files.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/models/model.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

constexpr std::array<std::pair<const char*, std::string Model::*>, 5> fields{{{"game", &Model::game},
                                                                              {"encoding", &Model::encoding},
                                                                              {"architecture", &Model::architecture},
                                                                              {"plays", &Model::plays},
                                                                              {"recipe", &Model::recipe}}};

}  // namespace

Model Model::read(std::istream& in) {
    Model model{.file = TensorFile::read(in)};
    for (const auto& [key, field] : fields) {
        model.*field = model.file.text(key);
        model.file.metadata.erase(key);
    }
    model.check_finite();
    return model;
}

Model Model::load(const std::filesystem::path& path) {
    std::ifstream in = open_for_reading(path);
    return in_context("cannot load " + quote(path.string()), [&] { return read(in); });
}

void Model::write(std::ostream& out) const {
    TensorFile whole = file;
    for (const auto& [key, field] : fields) whole.metadata[key] = this->*field;
    whole.write(out);
}

void Model::save(const std::filesystem::path& path) const {
    check_finite();
    replace_file(path, [&](std::ostream& out) { write(out); });
}

void Model::add(const Parameters& parameters) {
    for (const auto& [name, parameter] : parameters.entries())
        file.add<float>(name, parameter.shape, parameters.get(parameter));
}

void Model::fill(Parameters& parameters) const {
    for (const auto& [name, parameter] : parameters.entries())
        parameters.set(parameter, file.get<float>(name, parameter.shape));
}

Model Model::without_state() const {
    const auto is_state = [](const auto& entry) { return entry.first.starts_with("state."); };
    Model model = *this;
    std::erase_if(model.file.tensors, is_state);
    std::erase_if(model.file.metadata, is_state);
    return model;
}

void Model::check_finite() const {
    for (const auto& [name, tensor] : file.tensors) {
        if (tensor.type != "F32") continue;
        if (!std::ranges::all_of(file.get<float>(name, tensor.shape), [](float x) { return std::isfinite(x); })) {
            fail("the tensor {} is not finite", quote(name));
        }
    }
}

void Model::expect(std::string_view wanted_game, std::string_view wanted_encoding) const {
    if (game != wanted_game) fail("the model plays {}, not {}", one_line(game), wanted_game);
    if (encoding != wanted_encoding)
        fail("the model's encoding is {}, not {}", quote(encoding), quote(wanted_encoding));
}

std::size_t Model::parameter_count() const {
    std::size_t total = 0;
    for (const auto& [name, tensor] : file.tensors) {
        if (tensor.type == "F32" && !name.starts_with("state.")) total += tensor.shape.size();
    }
    return total;
}

}  // namespace chessrl
