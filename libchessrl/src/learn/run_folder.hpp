#pragma once

#include <chessrl/learn/train.hpp>

#include <filesystem>
#include <string_view>

namespace chessrl {

/// A run's folder, locked against other runs for as long as this lives.
class RunFolder {
public:
    /// Creates the folder if it is missing. An empty path picks `runs/LEARNER-N` with an unused N.
    RunFolder(std::filesystem::path path, std::string_view learner);
    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool has(std::string_view file) const;
    [[nodiscard]] bool holds_run() const;
    /// Removes a run's files, and nothing else.
    void clear() const;

private:
    std::filesystem::path path_;
    int lock_ = -1;
};

}  // namespace chessrl
