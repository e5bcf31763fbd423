#include <fcntl.h>
#include <unistd.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/files.hpp>
#include <chessrl/core/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int code = errno) {
    fail("cannot {} {}: {}", verb, quote(path.string()), std::generic_category().message(code));
}

void sync_to_disk(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail_to("write", path);
    const int code = ::fsync(descriptor) == 0 ? 0 : errno;
    ::close(descriptor);
    if (code != 0 && code != EINVAL) fail_to("write", path, code);  // EINVAL: the file system has nothing to sync
}

}  // namespace

std::ifstream open_for_reading(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fail_to("read", path, EISDIR);
    std::ifstream in(path, std::ios::binary);
    if (!in) fail_to("read", path);
    return in;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    std::ifstream in = open_for_reading(path);
    std::string contents;
    std::array<char, 1 << 14> block{};
    while (in.read(block.data(), block.size()).gcount() > 0) {
        contents.append(block.data(), in.gcount());
        if (contents.size() > max_bytes) fail("{} is larger than {} bytes", quote(path.string()), max_bytes);
    }
    if (in.bad()) fail_to("read", path);
    return contents;
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    const fs::path partial = path.string() + ".partial";
    try {
        std::ofstream out(partial, std::ios::binary);
        if (out) write(out);
        if (out) out.close();
        if (!out) fail_to("write", path);
        sync_to_disk(partial);
        if (::rename(partial.c_str(), path.c_str()) != 0) fail_to("replace", path);
    } catch (...) {
        ::unlink(partial.c_str());
        throw;
    }
    sync_to_disk(fs::absolute(path).parent_path());
}

void replace_file(const fs::path& path, std::string_view contents) {
    replace_file(path, [&](std::ostream& out) { out << contents; });
}

fs::path unused_path(const fs::path& folder, std::string_view stem, std::string_view extension) {
    std::error_code ignored;
    for (int number = 1;; ++number) {
        fs::path path = folder / fmt::format("{}-{:03}{}", stem, number, extension);
        if (!fs::exists(fs::symlink_status(path, ignored))) return path;
    }
}

AppendFile::AppendFile(fs::path path, std::size_t keep)
    : path_(std::move(path)), stream_(path_, std::ios::binary | std::ios::app) {
    if (!stream_) fail_to("write", path_);
    std::error_code error;
    if (!fs::is_regular_file(path_, error)) return;
    size_ = std::min<std::size_t>(keep, fs::file_size(path_, error));
    if (!error) fs::resize_file(path_, size_, error);
    if (error) fail_to("write", path_, error.value());
}

void AppendFile::append(std::string_view text) {
    if (!(stream_ << text << std::flush)) fail_to("write", path_);
    size_ += text.size();
}

void AppendFile::sync() const { sync_to_disk(path_); }

}  // namespace chessrl
