#include <fcntl.h>
#include <unistd.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/data/detail/random_access_file.hpp>

#include <cerrno>
#include <cstdlib>

namespace chessrl {

RandomAccessFile::RandomAccessFile(std::string description, int descriptor)
    : description_(std::move(description)), descriptor_(descriptor) {
    const off_t end = descriptor_.is_open() ? ::lseek(descriptor_.number(), 0, SEEK_END) : -1;
    if (end < 0) fail_to("open");
    size_ = end;
}

RandomAccessFile::RandomAccessFile(const std::filesystem::path& path)
    : RandomAccessFile(quote(path.string()), ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

RandomAccessFile RandomAccessFile::temporary(const std::filesystem::path& folder) {
    std::string description = "a temporary file in " + quote(folder.string());
    std::string name = folder / ".chessrl-XXXXXX";
    RandomAccessFile file(std::move(description), ::mkostemp(name.data(), O_CLOEXEC));
    ::unlink(name.c_str());
    return file;
}

RandomAccessFile RandomAccessFile::temporary() {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    if (error) fail("there is no folder for temporary files ({}); set TMPDIR", error.message());
    RandomAccessFile file = temporary(folder);
    file.description_ += " (TMPDIR picks the folder)";
    return file;
}

void RandomAccessFile::fail_to(std::string_view verb) const {
    fail("cannot {} {}: {}", verb, description_, std::generic_category().message(errno));
}

void RandomAccessFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pread(descriptor_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to("read");
        if (count == 0) fail("{} has become shorter since it was opened", description_);
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void RandomAccessFile::append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_.number(), bytes.data(), bytes.size());
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to("write");
        bytes = bytes.subspan(count);
        size_ += count;
    }
}

}  // namespace chessrl
