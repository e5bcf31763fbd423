#pragma once

#include <map>
#include <mutex>

#include "json.hpp"
#include "yardsticks.hpp"

namespace chessrl::dashboard {

/// Rates saved models, and plays matches between them. A call plays for a moment and gives the result so far, and
/// `complete` says when there is no more to play. So no game is played unless someone is waiting for it. Any thread may
/// use it, and they take turns.
class Judge {
public:
    static constexpr int rating_rounds = 20;
    static constexpr int match_pairs = 50;

    /// A complete rating goes into the log in the run's folder, and is taken from there the next time.
    Json rate(const Model& model, const std::filesystem::path& folder);
    Json match(const Model& first, const Model& second);
    /// Ends the games under way, and refuses later ones.
    void stop() { stop_ = true; }

private:
    std::atomic<bool> stop_ = false;
    std::mutex mutex_;
    /// By the hashes of the models, so that nothing outlives the model that it is about.
    std::map<std::string, Gauntlet> gauntlets_;
    std::map<std::string, MatchResult> matches_;
};

}  // namespace chessrl::dashboard
