#pragma once

#include <chessrl/data/position_files.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/models/encodings/detail/dense_encoding.hpp>

#include <cmath>

namespace chessrl {

struct BatchOptions {
    static constexpr std::size_t max_size = 1 << 16;
    static constexpr std::size_t max_shuffle = 10'000'000;

    /// Empty for the one that the files are about.
    std::string game{};
    std::string encoding = "planes";
    std::string action_space = "from-to";
    std::size_t size = 256;
    /// Positions are drawn at random from a pool of this many. With 0 they come in order.
    std::size_t shuffle = 0;
    Random random{};
    /// If above 0, both players need at least this rating.
    int min_rating = 0;
    /// Whether PGN is read for its positions with scores. Files of the other formats of scored positions always are.
    bool scored = false;
    /// Only the games whose number leaves the remainder `share` when it is divided by `shares`.
    std::uint64_t share = 0;
    std::uint64_t shares = 1;
    Notes notes{};
    /// For scored positions, as in `list_position_files` and `PositionReading`.
    const PositionFormat* format = nullptr;
    std::optional<Views> views{};
};

/// One pass over recorded games or scored positions in bounded memory, as batches for a network outside the library.
class BatchReader {
public:
    /// All that is known of a position but its board.
    struct Label {
        /// The number of its game in the files, from 0. Scored positions that do not follow each other count as games.
        std::int64_t game = 0;
        /// The move that was played, or -1 if the file does not say.
        std::int32_t action = -1;
        /// By its move number, or -1 if the file does not say.
        std::int32_t ply = -1;
        /// In centipawns for the mover, or NaN.
        float score = NAN;
        /// White's and Black's, or 0.
        std::array<std::int16_t, 2> ratings{};
        /// For the mover.
        std::int8_t reward = 0;
        bool has_result = false;
    };

    struct Batch {
        AnyPositions positions;
        std::vector<Label> labels{};
    };

    explicit BatchReader(const std::vector<std::filesystem::path>& paths, BatchOptions options = {});

    /// Valid until the next call. Only the last is short, and after it they are empty.
    const Batch& next();
    [[nodiscard]] const std::string& game() const { return options_.game; }
    [[nodiscard]] const DenseEncoding& encoding() const { return encoding_; }
    [[nodiscard]] std::size_t action_count() const;
    /// Fills [positions, action_count] with 1 for each legal action in the last batch.
    void legal_masks(std::span<std::uint8_t> out) const;

private:
    /// Adds a game, or a scored position, to the pool. These return false at the end of the files.
    template <Game G>
    bool read_game(GameState<G>& game);
    bool read_scored_position();
    template <Game G>
    void draw();

    BatchOptions options_;
    /// Files of scored positions, of which `next_file_` have been opened. Without any, `games_` has the files.
    std::vector<PositionFile> scored_files_;
    std::size_t next_file_ = 0;
    std::unique_ptr<PositionInput> scored_input_;
    ScoredPosition last_scored_;
    std::int64_t scored_game_ = -1;
    RecordFiles games_;

    DenseEncoding encoding_;
    ActionSpace actions_;
    /// What has been read. The rows from `first_` on are still to come.
    Batch pool_;
    std::size_t first_ = 0;
    Batch batch_;
};

}  // namespace chessrl
