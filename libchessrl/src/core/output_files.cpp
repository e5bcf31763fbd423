#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view staged_ending = ".chessrl-partial";
constexpr mode_t new_file_mode = 0666;

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int code = errno) {
    fail("cannot {} {}: {}", verb, quote(path.string()), std::generic_category().message(code));
}

/// Returns 0, or the cause of the failure.
int write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) bytes.remove_prefix(count);
    }
    return 0;
}

void sync_to_disk(const Descriptor& file, const fs::path& path) {
    // EINVAL means that this kind of file has nothing to sync.
    if (::fsync(file.number()) != 0 && errno != EINVAL) fail_to("write", path);
}

Descriptor open_folder(const fs::path& path) {
    return Descriptor(::open(path.empty() ? "." : path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Locks one byte of a file, which need not exist. The lock belongs to the open file, and not to the process.
bool lock_byte(const Descriptor& file, off_t byte, short type, int command) {
    struct flock lock{};
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    lock.l_start = byte;
    lock.l_len = 1;
    while (::fcntl(file.number(), command, &lock) != 0) {
        // Some network file systems have no locks, which is no conflict.
        if (errno != EINTR) return errno != EAGAIN && errno != EACCES;
    }
    return true;
}

std::string staged_prefix(const fs::path& name) { return fmt::format(".{:.200}.", name.string()); }

/// Removes the hidden files of `StagedFile`s for this name whose programs have died. A living one holds a lock.
void remove_abandoned(const fs::path& folder, std::string_view name) {
    std::error_code ignored;
    for (const fs::path& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::string found = entry.filename().string();
        if (!found.starts_with(staged_prefix(name)) || !found.ends_with(staged_ending)) continue;
        const Descriptor file(::open(entry.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        if (!file.is_open() || lock_byte(file, 0, F_WRLCK, F_OFD_SETLK)) ::unlink(entry.c_str());
    }
}

std::string path_of_descriptor(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
    if (number < 0 || number > STDERR_FILENO) return;
    number_ = ::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    ::close(number);
}

Descriptor::~Descriptor() {
    if (is_open()) ::close(number_);
}

Folder::Folder(fs::path path) : given_(std::move(path)), descriptor_(open_folder(given_)) {
    if (!descriptor_.is_open()) fail_to("write to the folder", given_);
}

fs::path Folder::path() const {
    struct stat opened{};
    struct stat named{};
    if (::fstat(descriptor_.number(), &opened) != 0) fail_to("write to the folder", given_);
    if (::stat(given_.c_str(), &named) == 0 && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
        return given_;
    std::error_code error;
    fs::path moved = fs::read_symlink(path_of_descriptor(descriptor_), error);
    if (error || opened.st_nlink == 0) fail("the folder {} has been deleted", quote(given_.string()));
    return moved;
}

bool Folder::try_lock() const { return ::flock(descriptor_.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

bool Folder::is_locked() const {
    struct stat status{};
    if (::fstat(descriptor_.number(), &status) != 0) return false;
    // A line names a lock's file as MAJOR:MINOR:INODE. Some file systems show another device there than to `stat`.
    std::ifstream locks("/proc/locks");
    const std::string inode = fmt::format(":{} ", status.st_ino);
    for (std::string line; std::getline(locks, line);) {
        if (line.find("FLOCK") != std::string::npos && line.find(inode) != std::string::npos) return true;
    }
    return false;
}

void Folder::remove(std::string_view name) const {
    if (::unlinkat(descriptor_.number(), std::string(name).c_str(), 0) != 0 && errno != ENOENT)
        fail_to("remove", given_ / name);
    remove_leftovers(name);
}

void Folder::remove_leftovers(std::string_view name) const { remove_abandoned(path(), name); }

class StagedFile::Writer final : public std::streambuf {
public:
    explicit Writer(const fs::path& path) : stream(this), path_(path) {
        std::error_code missing;
        const fs::path resolved = fs::canonical(path, missing);
        const fs::path& target = missing ? path : resolved;
        name_ = target.filename().string();
        folder_ = open_folder(target.parent_path());
        if (!folder_.is_open()) fail_to("write", path_);
        struct stat old{};
        const bool replaces = ::fstatat(folder_.number(), name_.c_str(), &old, 0) == 0;
        if (name_.empty() || (replaces && !S_ISREG(old.st_mode)))
            fail("cannot write {}: it is not a regular file", quote(path_.string()));
        create_file(target.parent_path(), replaces ? S_IRUSR | S_IWUSR : new_file_mode);
        if (replaces) {
            // Only root may give a file away, and for others the group alone may be kept.
            if (::fchown(file_.number(), old.st_uid, old.st_gid) != 0 && ::fchown(file_.number(), -1, old.st_gid) != 0)
                old.st_mode &= ~S_IRWXG;
            ::fchmod(file_.number(), old.st_mode & ACCESSPERMS);
        }
        setp(buffer_.data(), buffer_.data() + buffer_.size());
        stream.exceptions(std::ios::badbit);  // lets the errors of `sync` through
    }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() override {
        if (!hidden_name_.empty()) ::unlinkat(folder_.number(), hidden_name_.c_str(), 0);
    }

    void finish() {
        if (is_finished_) return;
        sync();
        sync_to_disk(file_, path_);
        if (hidden_name_.empty()) {
            take_hidden_name([&](const char* name) {
                return ::linkat(AT_FDCWD, path_of_descriptor(file_).c_str(), folder_.number(), name,
                                AT_SYMLINK_FOLLOW) == 0;
            });
        }
        is_finished_ = true;
    }

    bool commit(bool may_replace) {
        finish();
        const int folder = folder_.number();
        if (!may_replace) {
            const Descriptor claim(::openat(folder, name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0));
            if (!claim.is_open() && errno == EEXIST) return false;
            if (!claim.is_open()) fail_to("write", path_);
        }
        if (::renameat(folder, hidden_name_.c_str(), folder, name_.c_str()) != 0) fail_to("replace", path_);
        hidden_name_.clear();
        file_ = {};
        sync_to_disk(folder_, path_);
        return true;
    }

    std::ostream stream;

private:
    void create_file(const fs::path& folder, mode_t mode) {
        file_ = Descriptor(::openat(folder_.number(), ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
        // Such a file gets its name through /proc.
        if (!file_.is_open() || ::access(path_of_descriptor(file_).c_str(), F_OK) != 0) {
            remove_abandoned(folder, name_);
            take_hidden_name([&](const char* name) {
                file_ = Descriptor(::openat(folder_.number(), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
                return file_.is_open();
            });
        }
        lock_byte(file_, 0, F_WRLCK, F_OFD_SETLK);
    }

    /// Offers names to `take` until one is free.
    void take_hidden_name(const std::function<bool(const char*)>& take) {
        static std::atomic<unsigned> counter = 0;
        while (hidden_name_.empty()) {
            const std::string name =
                fmt::format("{}{}-{}{}", staged_prefix(name_), ::getpid(), counter++, staged_ending);
            if (take(name.c_str())) {
                hidden_name_ = name;
            } else if (errno != EEXIST) {
                fail_to("write", path_);
            }
        }
    }

    int sync() override {
        if (const int code = write_all(file_.number(), {pbase(), pptr()})) fail_to("write", path_, code);
        setp(buffer_.data(), buffer_.data() + buffer_.size());
        return 0;
    }

    int_type overflow(int_type next) override {
        sync();
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

    fs::path path_;
    Descriptor folder_;
    std::string name_;
    std::string hidden_name_;
    Descriptor file_;
    bool is_finished_ = false;
    std::array<char, 1 << 17> buffer_;
};

StagedFile::StagedFile(const fs::path& path) : writer_(std::make_unique<Writer>(path)) {}
StagedFile::StagedFile(StagedFile&&) noexcept = default;
StagedFile& StagedFile::operator=(StagedFile&&) noexcept = default;
StagedFile::~StagedFile() = default;

std::ostream& StagedFile::stream() { return writer_->stream; }
void StagedFile::finish() { writer_->finish(); }
void StagedFile::commit() { writer_->commit(true); }
bool StagedFile::commit_as_new() { return writer_->commit(false); }

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    StagedFile file(path);
    write(file.stream());
    file.commit();
}

void replace_file(const fs::path& path, std::string_view contents) {
    replace_file(path, [&](std::ostream& out) { out << contents; });
}

void refuse_input_as_output(const fs::path& output, std::span<const fs::path> inputs) {
    std::error_code ignored;
    if (!fs::is_regular_file(output, ignored)) return;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored))
            fail("{} is one of the inputs, so it cannot be written too", quote(output.string()));
    }
}

fs::path unused_path(const fs::path& folder, std::string_view stem, std::string_view extension) {
    std::error_code ignored;
    for (int number = 1;; ++number) {
        fs::path path = folder / fmt::format("{}-{:03}{}", stem, number, extension);
        if (!fs::exists(fs::symlink_status(path, ignored))) return path;
    }
}

fs::path writable_folder(fs::path path, std::string_view stem) {
    const bool must_be_new = path.empty();
    for (bool made = false; !made;) {
        if (must_be_new) path = unused_path("runs", stem);
        std::error_code error;
        made = fs::create_directories(path, error) || !must_be_new;
        if (error) fail_to("create the folder", path, error.value());
    }
    if (::access(path.c_str(), W_OK | X_OK) != 0) fail_to("write to the folder", path);
    return path;
}

AppendFile::AppendFile(fs::path path, Descriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

AppendFile::AppendFile(const fs::path& path) : path_(path) {
    std::error_code ignored;
    // A shared lock needs the right to read. A pipe that we could read would never tell us that its reader has gone.
    const int access = fs::is_fifo(path, ignored) ? O_WRONLY : O_RDWR;
    descriptor_ = Descriptor(::open(path.c_str(), access | O_APPEND | O_CREAT | O_CLOEXEC, new_file_mode));
    if (!descriptor_.is_open()) fail_to("write", path_);
}

std::optional<AppendFile> AppendFile::create_new(const fs::path& path) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode));
    if (file.is_open()) return AppendFile(path, std::move(file));
    if (errno != EEXIST) fail_to("write", path);
    return std::nullopt;
}

// The lock on byte 0 says who uses the file, and the one on byte 1 who is writing just now.
bool AppendFile::try_claim(bool alone) const {
    return lock_byte(descriptor_, 0, alone ? F_WRLCK : F_RDLCK, F_OFD_SETLK);
}

void AppendFile::append(std::string_view text) const {
    lock_byte(descriptor_, 1, F_WRLCK, F_OFD_SETLKW);
    const std::size_t before = size();
    const int code = write_all(descriptor_.number(), text);
    if (code != 0) std::ignore = ::ftruncate(descriptor_.number(), static_cast<off_t>(before));
    lock_byte(descriptor_, 1, F_UNLCK, F_OFD_SETLK);
    if (code != 0) fail_to("write", path_, code);
}

void AppendFile::truncate(std::size_t size) const {
    if (size < this->size() && ::ftruncate(descriptor_.number(), static_cast<off_t>(size)) != 0)
        fail_to("write", path_);
}

void AppendFile::sync() const { sync_to_disk(descriptor_, path_); }

std::size_t AppendFile::size() const {
    struct stat status{};
    return ::fstat(descriptor_.number(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

}  // namespace chessrl
