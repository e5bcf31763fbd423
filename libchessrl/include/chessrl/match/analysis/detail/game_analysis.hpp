#pragma once

#include <chessrl/match/analysis/detail/judgement.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

// What `chessrl analyse` does: it scores each position of recorded games, and marks the mistakes.

namespace chessrl {

/// What a player thinks of one position of a game.
struct AnalysedPosition {
    Color mover = white;
    /// For the mover.
    int score = 0;
    /// The best line, as a record writes moves. It is empty where the game is over.
    std::vector<std::string> line{};
    /// The move that was played here, and how good it was. The last position has none.
    std::string move{};
    MoveVerdict verdict = MoveVerdict::sound;
};

/// How well one side played a game.
struct SideAnalysis {
    std::string name;
    int moves = 0;
    /// From 0 to 100.
    double accuracy = 100;
    int inaccuracies = 0;
    int mistakes = 0;
    int blunders = 0;
};

struct AnalysedGame {
    AnyGame game;
    RawRecord record;
    /// From the start to the last position.
    std::vector<AnalysedPosition> positions{};
    /// White and Black.
    std::array<SideAnalysis, 2> sides{};

    /// The record as PGN or PDN, with all that it had, and with the scores, the marks and the better lines.
    [[nodiscard]] std::string annotated(std::string_view record_extension, std::string_view annotator) const;
};

struct AnalysisOptions {
    std::vector<std::filesystem::path> games{};
    /// It appears only when it is whole. It is compressed if its name ends in `.zst` or `.gz`.
    std::filesystem::path out{};
    /// By default, the one that the files are about.
    std::optional<std::string> game{};
    /// For each position. Once their `stop` is set, the analysis throws `Interrupted`.
    Limits limits{.nodes = 200'000};
    /// 0 for one on each core. Under a node or depth limit the result does not depend on it.
    int threads = 0;
    /// Replace a file that is at `out`, unless it is an input.
    bool force = false;
    /// Called now and then, from any thread but one at a time, with the games and the positions that are done.
    std::function<void(std::uint64_t, std::uint64_t)> on_progress{};
    /// Gets a line for each bad game, which is left out.
    Notes notes{};
};

struct Analysis {
    /// White and Black of each game.
    std::vector<std::array<SideAnalysis, 2>> games;
    std::uint64_t skipped = 0;

    /// Over both sides of all games.
    [[nodiscard]] std::uint64_t total(int SideAnalysis::* count) const;
};

Analysis analyse_games(const PlayerSpec& player, const AnalysisOptions& options);
/// The same for a game in memory. It heeds only the options' limits, threads and `on_progress`.
AnalysedGame analyse_game(const PlayerSpec& player, const AnyGame& game, const AnalysisOptions& options);

}  // namespace chessrl
