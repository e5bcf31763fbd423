#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string_view>
#include <utility>

// Every file that the library writes goes through here, under one rule: a command replaces only what it wrote itself,
// never one of its inputs, and never a good file before the new one is whole. Every failure to write is an `Error`.

namespace chessrl {

/// An open file, which is closed with this object.
class Descriptor {
public:
    Descriptor() = default;
    /// Takes the result of `open`. It never keeps the number of a standard stream, even if that stream was closed, so
    /// no message can end up in the file.
    explicit Descriptor(int number);
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// A folder to write in. It is followed if someone renames it, so nothing goes to another that takes its name.
class Folder {
public:
    /// Throws if the folder is missing.
    explicit Folder(std::filesystem::path path);

    /// Where the folder is now. Throws if it has been deleted.
    [[nodiscard]] std::filesystem::path path() const;
    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path() / name; }
    /// Locks it for as long as this object lives. False if another holds the lock.
    [[nodiscard]] bool try_lock() const;
    /// Whether any program holds that lock. Unlike `try_lock`, it cannot get in the way of one that is about to take
    /// it.
    [[nodiscard]] bool is_locked() const;
    /// Removes a file if it is there, and what a killed program left of a `StagedFile` for it.
    void remove(std::string_view name) const;
    /// Removes only the latter.
    void remove_leftovers(std::string_view name) const;

private:
    std::filesystem::path given_;
    Descriptor descriptor_;
};

/// The new contents of a file. They are dropped without a `commit`. Until they are finished they have no name, so that
/// even a killed program leaves nothing behind. On a file system that has no such files they lie under a hidden name,
/// and the next `StagedFile` for the same path removes what a killed program has left there.
class StagedFile {
public:
    /// A symbolic link is followed. Throws if the path is there and is not a regular file.
    explicit StagedFile(const std::filesystem::path& path);
    StagedFile(StagedFile&&) noexcept;
    StagedFile& operator=(StagedFile&&) noexcept;
    ~StagedFile();

    /// It throws if a write fails.
    std::ostream& stream();
    /// Returns when all that was written is on disk. To replace several files together, finish all and then commit.
    void finish();
    /// Takes the file's place atomically, with the permissions that the file had.
    void commit();
    /// Takes the name only if nothing has it, and returns whether it did.
    [[nodiscard]] bool commit_as_new();

private:
    class Writer;
    std::unique_ptr<Writer> writer_;
};

/// Replaces a file atomically and durably: after any failure or crash it holds the old contents or the new.
void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// Throws if `output` is one of the inputs, by any name or link.
void refuse_input_as_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// The first of `stem`-001`extension`, `stem`-002`extension` and so on that nothing in the folder is called. Another
/// program may take it at any time, so create it exclusively, and ask again if that fails.
std::filesystem::path unused_path(const std::filesystem::path& folder, std::string_view stem,
                                  std::string_view extension = "");

/// Creates a folder with its parents, unless it is there. An empty path picks `runs/STEM-N` with an unused N. Throws
/// if the folder cannot be written to.
std::filesystem::path writable_folder(std::filesystem::path path, std::string_view stem);

/// A file that grows by whole pieces. Several programs may append to one at once.
class AppendFile {
public:
    /// Opens or creates the file.
    explicit AppendFile(const std::filesystem::path& path);
    /// None if something has that name already.
    static std::optional<AppendFile> create_new(const std::filesystem::path& path);

    /// Says that this object uses the file, alone or along with others. False if that conflicts with another's claim.
    [[nodiscard]] bool try_claim(bool alone) const;
    /// Adds all of the text, or throws and adds none.
    void append(std::string_view text) const;
    /// Cuts the file to at most `size` bytes. It is for the one writer of a file that is known to be its own.
    void truncate(std::size_t size) const;
    /// Returns when all that was appended is on disk.
    void sync() const;
    /// Zero for a pipe or a terminal.
    [[nodiscard]] std::size_t size() const;

private:
    AppendFile(std::filesystem::path path, Descriptor descriptor);

    std::filesystem::path path_;
    Descriptor descriptor_;
};

}  // namespace chessrl
