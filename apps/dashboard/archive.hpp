#pragma once

#include <chessrl/learn/history.hpp>

#include <list>
#include <mutex>

#include "json.hpp"

namespace chessrl::dashboard {

/// The files that requests may reach: runs directly under one folder, and games under another. Links that lead out of
/// them are refused. Any thread may use it.
class Archive {
public:
    Archive(std::filesystem::path runs, std::filesystem::path data) : runs_(std::move(runs)), data_(std::move(data)) {}

    [[nodiscard]] const std::filesystem::path& runs_folder() const { return runs_; }
    [[nodiscard]] const std::filesystem::path& data_folder() const { return data_; }

    /// Each run's name, learner, game and files, the newest first.
    [[nodiscard]] Json list_runs() const;
    /// The folder of a stored run.
    [[nodiscard]] std::filesystem::path folder(const std::string& run) const;
    /// A folder that is not there yet. With an empty name, the next free one for the learner.
    [[nodiscard]] std::filesystem::path new_folder(const std::string& run, const std::string& learner) const;
    /// One of the files that a run writes.
    static std::filesystem::path file(const std::filesystem::path& folder, const std::string& name);

    [[nodiscard]] std::vector<std::string> list_data() const;
    [[nodiscard]] std::filesystem::path data_file(const std::string& name) const;

    /// A run's metrics and strength, thinned. A long file takes several calls, and `complete` says when it is all read.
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
