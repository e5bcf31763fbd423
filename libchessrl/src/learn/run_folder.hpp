#pragma once

#include <filesystem>
#include <string_view>

namespace chessrl {

namespace run_files {
inline constexpr const char* model = "model.safetensors";
inline constexpr const char* checkpoint = "checkpoint.safetensors";
inline constexpr const char* config = "config.json";
inline constexpr const char* metrics = "metrics.csv";
inline constexpr const char* curves = "curves.svg";
}  // namespace run_files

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
