#pragma once

#include <thread>

#include "archive.hpp"
#include "generator.hpp"
#include "judge.hpp"
#include "session.hpp"

namespace chessrl::dashboard {

/// What the page can ask for and do, apart from HTTP. It has one run at a time. Any thread may use it, and a bad
/// request throws.
class Studio {
public:
    /// With a `session`, it shows that run and starts no other.
    Studio(const std::filesystem::path& runs, const std::filesystem::path& data, std::shared_ptr<Session> session = {})
        : archive_(runs, data), judge_(runs), can_start_(!session), session_(std::move(session)) {}
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;
    ~Studio() { close(); }

    /// Stops and saves a run that it started, ends the games under way, and starts no more.
    void close();

    /// What never changes: the games, the learners with their settings, and the levels.
    static Json catalog();
    /// What a new run may use: the two folders, the data files and the free names.
    [[nodiscard]] Json folders() const;
    [[nodiscard]] Json runs() const { return archive_.list_runs(); }
    [[nodiscard]] Json sweeps() const { return archive_.list_sweeps(); }
    [[nodiscard]] Json generated() const { return generator_.status(); }
    /// The status as text. All clients share one copy, which is made again a few times a second.
    std::shared_ptr<const std::string> status();

    // An empty `run` is the current one.
    Json history(const std::string& run, bool by_seconds) { return archive_.history(folder(run), by_seconds); }
    [[nodiscard]] std::filesystem::path file(const std::string& run, const std::string& name) const {
        return Archive::file(folder(run), name);
    }
    [[nodiscard]] Json games(const std::string& run, const std::string& name) const;
    /// What the saved model is, and in which formats it can be exported.
    [[nodiscard]] Json model(const std::string& run) const;
    [[nodiscard]] Model saved_model(const std::string& run) const { return Model::load(file(run, run_files::model)); }

    // docs/dashboard.md has the requests' members.
    [[nodiscard]] Json resolve(const Json& request) const;
    void start(const Json& request);
    void generate(const Json& request);
    void steer(const Json& request);
    Json rate(const Json& request);
    Json rank(const Json& request);
    Json match(const Json& request);
    static Json position(const Json& request);
    static Json record(const Json& request);
    Json analyse(const Json& request);
    Json move(const Json& request);
    Json review(const Json& request);

private:
    /// Null if there is none, or if it has been deleted.
    [[nodiscard]] std::shared_ptr<Session> current() const;
    [[nodiscard]] std::shared_ptr<Session> session() const;
    [[nodiscard]] std::filesystem::path folder(const std::string& run) const;
    /// The model that a request's `init` names, if it has one.
    [[nodiscard]] std::optional<Model> init_model(const Json& request, const std::string& game) const;
    /// The model that a request's `run` names. That of a run under way is its latest weights.
    [[nodiscard]] Model latest_model(const Json& request) const;

    Archive archive_;
    Judge judge_;
    Generator generator_;
    bool can_start_;
    mutable std::mutex mutex_;
    std::shared_ptr<Session> session_;

    /// Held while a run is started or stopped, which may take a while.
    std::mutex trainer_mutex_;
    std::atomic<bool> closed_ = false;
    std::atomic<bool> stop_ = false;
    std::thread trainer_;

    std::mutex status_mutex_;
    std::shared_ptr<const std::string> status_;
    Stopwatch status_age_;
    /// Searches take turns, so that many players cannot starve the run.
    std::mutex search_mutex_;
};

}  // namespace chessrl::dashboard
