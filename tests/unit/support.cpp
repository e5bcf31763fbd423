#include "support.hpp"

#include <sstream>

namespace chessrl::test {

std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(accepted)";
}

std::string contents(const std::filesystem::path& path) { return read_file(path, SIZE_MAX); }

std::vector<std::string> lines_of(const std::filesystem::path& path) {
    const auto in = open_input(path);
    LineReader reader(*in, 1 << 20);
    std::vector<std::string> lines;
    for (std::string line; reader.next(line);) lines.push_back(line);
    return lines;
}

std::string bytes_of(const Model& model) {
    std::ostringstream out;
    model.write(out);
    return out.str();
}

std::vector<float> random_floats(std::size_t count, Random& random, float bound) {
    std::vector<float> values(count);
    for (float& value : values) value = (2 * random.uniform() - 1) * bound;
    return values;
}

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "chessrl-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) fail("cannot make {}", name);
    path = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

}  // namespace chessrl::test
