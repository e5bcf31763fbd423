#pragma once

#include <chessrl/core/detail/line_reader.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/detail/other_games.hpp>
#include <chessrl/games/detail/record.hpp>

#include <array>
#include <deque>
#include <functional>

namespace chessrl {

/// One game of a PGN or PDN file as text: its tags and its main line, before any rules are applied.
struct RawRecord {
    /// A word of the main line, cut to a length that no move reaches.
    class Move {
    public:
        Move(std::string_view word, std::size_t line);

        [[nodiscard]] std::string_view text() const { return {letters_.data(), size_}; }
        [[nodiscard]] std::size_t line() const { return line_; }
        /// Whether it is only digits: a move in some games, and in the others a move number that lacks its dot.
        [[nodiscard]] bool is_number() const {
            return letters_[0] <= '9' && text().find_first_not_of("0123456789") == std::string_view::npos;
        }

    private:
        std::array<char, 55> letters_;
        std::uint8_t size_;
        std::size_t line_;
    };

    /// The value of a tag, whose name may be in any letter case. An empty value counts as none.
    [[nodiscard]] std::optional<std::string_view> tag(std::string_view name) const;
    /// From `WhiteElo` or `BlackElo`, as far as that is a number; 0 if it is none.
    [[nodiscard]] int rating(Color color) const;
    /// Who played a side.
    [[nodiscard]] std::optional<std::string_view> player(Color color) const { return tag(side_names[color]); }

    /// The built-in game that its tags or its first move point to.
    [[nodiscard]] std::optional<std::string_view> apparent_game() const;

    /// A comment on the main line.
    struct Comment {
        /// How many of `moves` come before it.
        std::size_t after;
        std::string text;
    };

    /// A comment, a glyph such as `$14`, or a whole variation of the main line, as it was written.
    using Remark = Comment;

    Tags tags;
    /// Those of the game that it was replayed in.
    SideNames side_names = usual_side_names;
    std::vector<Move> moves;
    /// Only if the scanner was asked to keep them.
    std::vector<Comment> comments{};
    /// From the `Result` tag, or else from the closing token.
    Result result = Result::unfinished;
    /// Where it starts.
    std::size_t line = 0;
    /// Why it must be skipped, and where, if it must.
    std::string fault{};
    std::size_t fault_line = 0;
    std::string warning{};
    /// Only if the scanner was asked to keep them. A comment after a semicolon has braces here.
    std::vector<Remark> remarks{};
};

/// Cuts PGN or PDN into games, one at a time and in bounded memory. Variations are passed over.
class RecordScanner {
public:
    static constexpr std::size_t max_line_bytes = 16 << 20;
    static constexpr std::size_t max_plies = 100'000;
    static constexpr std::size_t max_tags = 1000;
    static constexpr std::size_t max_tag_bytes = 1 << 16;
    static constexpr std::size_t max_comment_bytes = 16 << 20;
    static constexpr std::size_t max_nesting = 1 << 20;

    explicit RecordScanner(std::istream& in) : lines_(in, max_line_bytes) {}

    /// False at the end of the input. A game past a limit has a `fault`; a line or comment past its limit throws.
    bool next(RawRecord& record);
    void keep_comments(bool keep) { keep_comments_ = keep; }
    void keep_remarks(bool keep) { keep_remarks_ = keep; }

    /// The main line of moves as a user types or pastes them, with or without numbers, comments and a result.
    static RawRecord scan_moves(std::string_view text);

private:
    /// Each takes something off `rest_`, and returns whether the game has ended.
    bool scan_tag(RawRecord& record);
    bool scan_movetext(RawRecord& record);
    bool scan_word(RawRecord& record);
    void scan_comment(RawRecord& record);
    /// Adds text to the remark under way, or with `is_new` starts the next.
    void remark(RawRecord& record, std::string_view text, bool is_new = false);
    /// Whether the line just read, inside a comment, is the start of the next game.
    bool comment_was_left_open();
    [[nodiscard]] bool is_pdn(const RawRecord& record) const;
    void scan_plain_moves(RawRecord& record);
    bool next_line(RawRecord& record);
    void fault(RawRecord& record, std::string cause) const;

    LineReader lines_;
    /// Lines that were read to find a comment's end, and are still to be scanned.
    std::deque<std::string> lines_ahead_;
    std::size_t line_number_ = 0;
    std::string line_;
    std::string_view rest_;
    bool keep_comments_ = false;
    bool keep_remarks_ = false;
    std::size_t remark_bytes_ = 0;
    /// Whether the text is moves that a user typed, and not a file.
    bool typed_ = false;
    /// Of the comment being scanned: whether its closing brace has been seen ahead, and whether its last line that was
    /// not blank ended like a game.
    bool comment_closes_ = false;
    bool comment_had_result_ = false;
    bool seen_game_ = false;
    bool in_comment_ = false;
    bool in_moves_ = false;
    std::size_t comment_line_ = 0;
    std::size_t comment_bytes_ = 0;
    std::size_t depth_ = 0;
};

/// What `read_records` reports. The last two get a line number and a cause.
template <Game G>
struct RecordVisitor {
    std::function<void(const GameState<G>&, const RawRecord&)> on_game;
    std::function<void(std::size_t, const std::string&)> on_skipped;
    std::function<void(std::size_t, const std::string&)> on_warning{};
};

/// Whether a game writes moves as bare numbers, as Connect Four does. Its moves from the start decide.
template <Game G>
bool moves_are_numbers() {
    static const bool numbers = std::ranges::any_of(GameState<G>().legal_moves(), [](auto move) {
        return RawRecord::Move(G::record_move(G::start(), move), 0).is_number();
    });
    return numbers;
}

/// Plays moves as a user types or pastes them, such as "e2e4 e7e5" or "1. e4 e5 2. Nf3". Throws if one is not legal.
template <Game G>
void play_moves(GameState<G>& game, std::string_view text) {
    const RawRecord record = RecordScanner::scan_moves(text);
    for (const RawRecord::Move& move : record.moves) {
        const bool move_number = move.is_number() && !moves_are_numbers<G>() && &move != &record.moves.back();
        if (!move_number) game.play(move.text());
    }
}

/// Sets `game` to a record's moves. Returns false, after a call of `on_skipped`, if the record is bad.
template <Game G>
bool replay_record(RawRecord& record, GameState<G>& game, const RecordVisitor<G>& visitor) {
    record.side_names = G::side_names;
    std::size_t line = record.line;
    try {
        game.reset(G::record_start(record));
        line = record.fault_line;
        if (!record.fault.empty()) throw Error(record.fault);
        const bool numbers_are_moves = moves_are_numbers<G>();
        isa::run([&] {
            for (const RawRecord::Move& move : record.moves) {
                line = move.line();
                if (numbers_are_moves || !move.is_number()) game.play(move.text());
            }
        });
        return true;
    } catch (const Error& error) {
        const std::string cause = error.what();
        const bool has_hint = cause.find("--game") != std::string::npos;
        visitor.on_skipped(line, has_hint ? cause : cause + other_game_hint(record.apparent_game(), G::name));
        return false;
    }
}

/// Replays each game of a PGN or PDN stream. A bad game, or one of another variant, is skipped whole.
template <Game G>
void read_records(std::istream& in, const RecordVisitor<G>& visitor) {
    RecordScanner scanner(in);
    GameState<G> game;
    for (RawRecord record; scanner.next(record);) {
        if (!replay_record(record, game, visitor)) continue;
        if (visitor.on_warning && !record.warning.empty()) visitor.on_warning(record.line, record.warning);
        visitor.on_game(game, record);
    }
}

}  // namespace chessrl
