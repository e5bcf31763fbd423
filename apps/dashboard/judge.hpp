#pragma once

#include <chessrl/chessrl.hpp>

#include <map>
#include <mutex>

#include "json.hpp"

namespace chessrl::dashboard {

/// Rates saved models, and plays matches between them. A call plays for a moment and gives the result so far, and
/// `complete` says when there is no more to play. So no game is played unless someone is waiting for it. Any thread may
/// use it, and they take turns.
class Judge {
public:
    /// The most that a rating plays for each model.
    static constexpr int rating_pairs = 60;
    static constexpr int match_pairs = 50;

    /// The games of ratings are kept in this folder of runs, where `chessrl rate` finds them too.
    explicit Judge(std::filesystem::path runs) : runs_(std::move(runs)) {}

    /// A complete rating goes into the log in the run's folder.
    Json rate(const Model& model, const std::filesystem::path& folder);
    /// Rates the models together, with more games where their order is in doubt.
    Json rank(std::span<const Model> models);
    Json match(const Model& first, const Model& second);
    /// Ends the games under way, and refuses later ones.
    void stop() { stop_ = true; }

private:
    /// The table after a moment's games, and whether it is complete.
    std::pair<std::vector<RatedPlayer>, bool> play_on(std::span<const Model> models, int pairs);

    std::filesystem::path runs_;
    std::atomic<bool> stop_ = false;
    std::mutex mutex_;
    std::shared_ptr<KeptGames> kept_;
    /// By the hashes of the models, so that nothing outlives the model that it is about.
    std::map<std::string, MatchResult> matches_;
};

}  // namespace chessrl::dashboard
