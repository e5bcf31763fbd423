#pragma once

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/run_files.hpp>

#include <array>

namespace chessrl {

inline constexpr std::array all_run_files{run_files::model,     run_files::checkpoint, run_files::config,
                                          run_files::metrics,   run_files::curves,     run_files::pgn_games,
                                          run_files::pdn_games, run_files::ratings};

/// A run's folder, locked against other runs for as long as this lives. It tells a run's files from a user's.
class RunFolder : public Folder {
public:
    /// Creates the folder if it is missing. An empty path picks `runs/LEARNER-N` with an unused N.
    RunFolder(const std::filesystem::path& path, std::string_view learner);

    [[nodiscard]] bool has(std::string_view file) const;
    /// Whether there is something under the name of a run's file that no run wrote, and that must not be replaced.
    [[nodiscard]] bool holds_foreign(std::string_view file) const;

private:
    [[nodiscard]] bool games_are_samples(std::string_view file) const;

    /// The learner's name, or "tune".
    std::string stem_;
};

/// The sample games with a tag by which a later run knows that it may replace them.
std::string marked_as_samples(std::string records);

}  // namespace chessrl
