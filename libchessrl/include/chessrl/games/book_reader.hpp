#pragma once

#include <chessrl/games/record_reader.hpp>

namespace chessrl {

enum class BookKind : std::uint8_t { positions, games };

/// Reads an opening book: the last position of each game of PGN or PDN, or one position a line as EPD or FEN. Blank
/// lines and lines that start with `#` are passed over. A bad game or line, or a position where the game is over, is an
/// error that names the line.
template <Game G>
std::vector<typename G::Position> read_book(std::istream& in, BookKind kind, bool shuffled = false) {
    constexpr std::size_t max_line = 1 << 16;
    constexpr std::size_t max_openings = 10'000'000;
    std::vector<typename G::Position> openings;
    const auto add = [&](std::size_t line, const auto& read_position) {
        in_context(fmt::format("line {}", line), [&] {
            if (openings.size() == max_openings) fail("there are more than {} positions", max_openings);
            openings.push_back(read_position());
            const Outcome outcome = GameState<G>(openings.back()).outcome();
            if (outcome.over()) fail("the game is already over ({})", outcome.reason);
        });
    };
    if (kind == BookKind::games) {
        const auto on_game = [&](const GameState<G>& game, const RawRecord& record) {
            add(record.line, [&] {
                return shuffled ? parse_position<G>(G::format_position(game.position()), true) : game.position();
            });
        };
        read_records<G>(
            in, {on_game, [](std::size_t line, const std::string& cause) { fail("line {}: {}", line, cause); }});
    } else {
        LineReader lines(in, max_line);
        for (std::string line; lines.next(line);) {
            const std::string plain = plain_typography(line);
            const std::string_view text = trim(plain);
            if (!text.empty() && !text.starts_with('#'))
                add(lines.number(), [&] { return parse_position<G>(text, shuffled); });
        }
    }
    if (openings.empty()) fail("the file holds no position");
    return openings;
}

}  // namespace chessrl
