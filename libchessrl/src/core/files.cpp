#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace chessrl {
namespace {

[[noreturn]] void fail_to_read(const std::filesystem::path& path, int code = errno) {
    fail("cannot read {}: {}", quote(path.string()), std::generic_category().message(code));
}

}  // namespace

std::ifstream open_for_reading(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail_to_read(path, EISDIR);
    std::ifstream in(path, std::ios::binary);
    if (!in) fail_to_read(path);
    return in;
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
    std::ifstream in = open_for_reading(path);
    std::string contents;
    std::array<char, 1 << 14> block{};
    while (in.read(block.data(), block.size()).gcount() > 0) {
        contents.append(block.data(), in.gcount());
        if (contents.size() > max_bytes) fail("{} is larger than {} bytes", quote(path.string()), max_bytes);
    }
    if (in.bad()) fail_to_read(path);
    return contents;
}

std::string read_start(const std::filesystem::path& path, std::size_t bytes) {
    std::error_code missing;
    const std::size_t size = std::filesystem::file_size(path, missing);
    if (missing) return "";
    std::string start(std::min(size, bytes), '\0');
    start.resize(open_for_reading(path).read(start.data(), std::ssize(start)).gcount());
    return start;
}

}  // namespace chessrl
