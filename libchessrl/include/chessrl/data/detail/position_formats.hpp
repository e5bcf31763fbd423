#pragma once

#include <chessrl/data/detail/move_filter.hpp>
#include <chessrl/data/detail/views.hpp>
#include <chessrl/data/input.hpp>

// The formats of scored positions, as bytes. docs/data.md describes them, and `position_files.hpp` puts them in files.

namespace chessrl {

/// Counts of what a reader has left out.
struct LeftOut {
    /// Scored positions that a filter dropped, or whose game was forfeited.
    std::uint64_t positions = 0;
    /// Positions of games that have no score, such as book moves, and lines with neither a score nor a result.
    std::uint64_t unscored = 0;
    /// Games of PGN that break the rules or are of another variant.
    std::uint64_t games = 0;
};

/// What a decoder reads from and reports to. The stream and the counts must outlive it.
struct DecoderInput {
    std::istream* in;
    LeftOut* left_out;
    /// For formats with players.
    MoveFilter moves{};
    /// Gets the line and the cause of each game that is skipped.
    std::function<void(std::size_t, const std::string&)> on_skipped{};
    /// A decoder that can read for long without finding a position calls this now and then. It may throw.
    std::function<void()> check_stop{};
    /// For formats of text: the views that the user has named.
    std::optional<Views> views{};
};

class PositionDecoder {
public:
    virtual ~PositionDecoder() = default;

    /// False at the end. Damage throws an error that names its byte offset, or in text its line.
    virtual bool next(ScoredPosition& scored) = 0;
    /// The views that it has been reading with. None if the format fixes them.
    [[nodiscard]] virtual std::optional<Views> views() const { return std::nullopt; }
};

/// Appends positions to a string of bytes. Formats of games join a position to the one that leads to it.
class PositionEncoder {
public:
    virtual ~PositionEncoder() = default;

    /// False if the format has no place for this position. Throws if it would lose what the position needs.
    virtual bool add(const ScoredPosition& scored, std::string& bytes) = 0;
    /// Appends what was held back. The bytes so far are then a whole file, to which more may be appended.
    virtual void flush(std::string& /*bytes*/) {}
};

struct PositionFormat {
    /// The ending of its files, without the dot.
    std::string_view ending;
    /// What its users call it.
    std::string_view name;
    Content content;
    /// Whether what it writes keeps the moves played, the move numbers, and the names and ratings of the players.
    bool has_moves;
    bool has_plies;
    bool has_players;
    std::unique_ptr<PositionDecoder> (*decoder)(const DecoderInput&);
    std::unique_ptr<PositionEncoder> (*encoder)();
};

extern const PositionFormat text_format;
extern const PositionFormat bullet_format;
extern const PositionFormat viri_format;
extern const PositionFormat binpack_format;
extern const PositionFormat pgn_format;

/// Any other game than chess has only text, with lines of the form `POSITION | SCORE | RESULT`. The first throws if
/// the format cannot hold the game.
void check_format_holds(const PositionFormat& format, std::string_view game);
std::unique_ptr<PositionDecoder> other_games_decoder(const DecoderInput& input, std::string_view game);

/// By its ending or its name. Throws, naming the formats, if there is none.
const PositionFormat& find_position_format(std::string_view name);
/// Whether the ending is one that other programs give to text, such as `.epd` or `.csv`. Those are read and not
/// written.
bool has_other_text_ending(const std::filesystem::path& path);
/// The format that a file's ending names, under any compression, or null.
const PositionFormat* format_by_ending(const std::filesystem::path& path);
/// The format that a file with these first bytes plainly is in, or null.
const PositionFormat* apparent_format(std::string_view start);

}  // namespace chessrl
