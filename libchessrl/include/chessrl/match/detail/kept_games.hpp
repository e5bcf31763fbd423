#pragma once

#include <chessrl/match/detail/statistics.hpp>

#include <filesystem>
#include <map>

namespace chessrl {

/// The results of the games that ratings have played, by the keys of the two players. With a file, they outlast the
/// program, and several programs may add to it at once.
class KeptGames {
public:
    /// Its name in a folder of runs.
    static constexpr const char* usual_name = "rating-games.csv";

    /// The file may be missing, and its path empty. Throws if it holds anything else.
    explicit KeptGames(std::filesystem::path file = {});

    /// For the first player.
    [[nodiscard]] MatchResult between(const std::string& first, const std::string& second) const;
    /// Adds what followed on `between`. If another program has added the same games meanwhile, they count once. Only
    /// results that would come out the same again are `lasting`, and go to the file.
    void add(const std::string& first, const std::string& second, const MatchResult& result, bool lasting);

private:
    std::filesystem::path file_;
    /// The lesser key comes first.
    std::map<std::pair<std::string, std::string>, MatchResult> results_;
};

}  // namespace chessrl
