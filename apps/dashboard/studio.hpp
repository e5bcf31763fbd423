#pragma once

#include <thread>

#include "archive.hpp"
#include "session.hpp"

namespace chessrl::dashboard {

/// What the page can ask for and do, apart from HTTP. It has one run at a time. Any thread may use it, and a bad
/// request throws.
class Studio {
public:
    /// With a `session`, it shows that run and starts no other.
    Studio(const std::filesystem::path& runs, const std::filesystem::path& data, std::shared_ptr<Session> session = {})
        : archive_(runs, data), can_start_(!session), session_(std::move(session)) {}
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;
    /// Stops and saves a run that it started.
    ~Studio();

    /// The games, the learners with their settings, and the data files.
    [[nodiscard]] Json catalog() const;
    [[nodiscard]] Json runs() const { return archive_.list_runs(); }
    /// The status as text. All clients share one copy, which is made again a few times a second.
    std::shared_ptr<const std::string> status();

    // An empty `run` is the current one.
    Json history(const std::string& run, bool by_seconds) { return archive_.history(folder(run), by_seconds); }
    [[nodiscard]] std::filesystem::path file(const std::string& run, const std::string& name) const {
        return Archive::file(folder(run), name);
    }
    [[nodiscard]] Json games(const std::string& run, const std::string& name) const;

    // docs/dashboard.md has the requests' members.
    void start(const Json& request);
    void steer(const Json& request);
    static Json position(const Json& request);
    Json analyse(const Json& request);

private:
    [[nodiscard]] std::shared_ptr<Session> session() const;
    [[nodiscard]] std::filesystem::path folder(const std::string& run) const;

    Archive archive_;
    bool can_start_;
    mutable std::mutex mutex_;
    std::shared_ptr<Session> session_;
    std::atomic<bool> stop_ = false;
    std::thread trainer_;

    std::mutex status_mutex_;
    std::shared_ptr<const std::string> status_;
    Stopwatch status_age_;
    /// Searches take turns, so that many players cannot starve the run.
    std::mutex search_mutex_;
};

}  // namespace chessrl::dashboard
