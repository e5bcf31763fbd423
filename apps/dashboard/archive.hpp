#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/catalog.hpp>

#include <list>
#include <mutex>

#include "json.hpp"

namespace chessrl::dashboard {

/// A run's clock at one of its steps, which counts the time before it was resumed too. Zero if its metrics lack the
/// step.
double seconds_at(const std::filesystem::path& folder, std::uint64_t step);

/// Keeps the names of the files in the data folder that a run learns from. It leaves a file of the user's alone.
void note_data(const std::filesystem::path& folder, const std::vector<std::string>& names);

/// The files that requests may reach: runs directly under one folder, and games under another. Links that lead out of
/// them are refused. Any thread may use it.
class Archive {
public:
    Archive(std::filesystem::path runs, std::filesystem::path data) : runs_(std::move(runs)), data_(std::move(data)) {}

    [[nodiscard]] const std::filesystem::path& runs_folder() const { return runs_; }
    [[nodiscard]] const std::filesystem::path& data_folder() const { return data_; }

    /// Each run's name, learner, game and files, the newest first, with stamps that change when the files do.
    [[nodiscard]] Json list_runs() const;
    /// The mean curves of the sweeps that lie among the runs.
    [[nodiscard]] Json list_sweeps() const;
    /// The folder of a stored run.
    [[nodiscard]] std::filesystem::path folder(const std::string& run) const;
    /// The same, for a run that is to go on. Throws if it has no checkpoint, or holds a link that leads out of it.
    [[nodiscard]] std::filesystem::path resumable_folder(const std::string& run) const;
    /// Whether a folder is the one that its name stands for here.
    [[nodiscard]] bool has_run_at(const std::filesystem::path& folder) const;
    /// A folder that is not there yet. With an empty name, the next free one for the learner.
    [[nodiscard]] std::filesystem::path new_folder(const std::string& run, const std::string& learner) const;
    /// One of the files that a run writes.
    static std::filesystem::path file(const std::filesystem::path& folder, const std::string& name);

    /// The names of the files of games, or for `Data::own` of scored positions.
    [[nodiscard]] std::vector<std::string> list_data(LearnerEntry::Data kind) const;
    [[nodiscard]] std::vector<std::filesystem::path> data_files(LearnerEntry::Data kind,
                                                                const std::vector<std::string>& names) const;

    /// A name in the data folder that nothing has yet.
    [[nodiscard]] std::filesystem::path new_data_file(const std::string& name) const;

    /// A run's metrics and ratings, thinned. A long file takes several calls, and `complete` says when it is all read.
    Json history(const std::filesystem::path& folder, bool by_seconds);

private:
    History& follow(const std::filesystem::path& file);

    std::filesystem::path runs_;
    std::filesystem::path data_;
    std::mutex mutex_;
    /// The most recently used first.
    std::list<std::pair<std::filesystem::path, History>> histories_;
};

}  // namespace chessrl::dashboard
