#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/detail/model.hpp>

#include <algorithm>

namespace chessrl {
namespace {

constexpr std::array<std::pair<const char*, std::string Model::*>, 5> fields{{{"game", &Model::game},
                                                                              {"encoding", &Model::encoding},
                                                                              {"architecture", &Model::architecture},
                                                                              {"plays", &Model::plays},
                                                                              {"recipe", &Model::recipe}}};

}  // namespace

Model Model::from_file(TensorFile contents) {
    Model model{.file = std::move(contents)};
    for (const auto& [key, field] : fields) {
        model.*field = model.file.text(key);
        model.file.metadata.erase(key);
    }
    model.check_finite();
    return model;
}

TensorFile Model::to_file() const {
    TensorFile whole = file;
    for (const auto& [key, field] : fields) whole.metadata[key] = this->*field;
    return whole;
}

Model Model::read(std::istream& in) { return from_file(TensorFile::read(in)); }

Model Model::load(const std::filesystem::path& path) {
    std::ifstream in = open_for_reading(path);
    Model model = in_context("cannot load " + quote(path.string()), [&] { return read(in); });
    model.source = std::filesystem::absolute(path);
    return model;
}

void Model::write(std::ostream& out) const { to_file().write(out); }

void Model::save(const std::filesystem::path& path) const {
    check_finite();
    if (!read_start(path, 1).empty() && !TensorFile::is_library_file(path))
        fail("{} is there already and is not a model, so it is left as it is", quote(path.string()));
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
