#include <fmt/ranges.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/draughts/detail/hub_notation.hpp>

namespace chessrl::hub {
namespace {

constexpr std::string_view hub_letters = "wWbB";

std::size_t squares_of(std::string_view game) {
    return variant_of(game) == "normal" ? International::squares : Draughts::squares;
}

/// The squares of a move from `legal_squares`, numbered from 1, with those that it takes in rising order.
std::vector<int> numbered(std::string_view game, std::vector<int> squares) {
    constexpr int rank_bits = 0b11100;
    for (int& square : squares) square = 1 + (game == Draughts::name ? square ^ rank_bits : square);
    std::sort(squares.begin() + 2, squares.end());
    return squares;
}

}  // namespace

Line::Line(std::string_view text) {
    const auto take_until = [&](const char* ends) {
        const std::string_view taken = text.substr(0, text.find_first_of(ends));
        text.remove_prefix(taken.size());
        return std::string(taken);
    };
    const auto pass = [&](char sign) {
        const bool found = text.starts_with(sign);
        text.remove_prefix(found ? 1 : 0);
        return found;
    };
    text = trim(text);
    command = take_until(" \t");
    while (!(text = trim(text)).empty()) {
        std::string& value = values[take_until(" \t=")];
        if (!pass('=')) continue;
        value = take_until(pass('"') ? "\"" : " \t");
        pass('"');
    }
}

std::string argument(std::string_view name, std::string_view value) {
    std::string text = one_line(value);
    std::ranges::replace(text, '"', '\'');
    const char* mark = text.empty() || text.find_first_of(" =") != std::string::npos ? "\"" : "";
    return fmt::format(" {}={}{}{}", name, mark, text, mark);
}

std::string_view variant_of(std::string_view game) {
    if (game == International::name) return "normal";
    if (game == Draughts::name) return "russian";
    fail("Hub is a protocol for draughts, and not for {}; give --game international or --game draughts", game);
}

std::string format_position(const AnyGame& game) {
    std::string squares(squares_of(game->name()), 'e');
    for (const Placed piece : game->pieces()) squares[piece.square] = hub_letters[2 * piece.color + piece.kind];
    return (game->side_to_move() == white ? 'W' : 'B') + squares;
}

AnyGame parse_position(std::string_view game, std::string_view text) {
    if (text.size() != 1 + squares_of(game) || text.find_first_not_of("wWbBe") != std::string_view::npos)
        fail("a position of {} is W or B and then {} of the letters w, b, W, B and e, not {}", game, squares_of(game),
             quote(text));
    std::array<std::vector<std::string>, 2> pieces;
    for (std::size_t square = 1; square < text.size(); ++square) {
        if (const std::size_t piece = hub_letters.find(text[square]); piece != std::string_view::npos)
            pieces[piece / 2].push_back(fmt::format("{}{}", piece % 2 == draughts::king ? "K" : "", square));
    }
    return AnyGame(game, fmt::format("{}:W{}:B{}", text[0], join(pieces[white], ","), join(pieces[black], ",")));
}

std::vector<std::string> format_line(AnyGame game, std::span<const std::string> moves) {
    std::vector<std::string> texts;
    for (const std::string& move : moves) {
        const std::vector<std::string> legal = game->legal_moves();
        const std::vector<int> squares =
            numbered(game->name(), game->legal_squares().at(std::ranges::find(legal, move) - legal.begin()));
        texts.push_back(fmt::format("{}", fmt::join(squares, squares.size() > 2 ? "x" : "-")));
        game->play(move);
    }
    return texts;
}

std::string parse_move(const AnyGame& game, std::string_view text) {
    std::vector<int> written;
    for (const std::string_view number : split(text, text.find('x') != std::string_view::npos ? 'x' : '-'))
        written.push_back(static_cast<int>(std::min<std::uint64_t>(parse_unsigned(number).value_or(0), 100)));
    if (written.size() > 2) std::sort(written.begin() + 2, written.end());
    for (std::size_t index = 0; const std::vector<int>& squares : game->legal_squares()) {
        if (numbered(game->name(), squares) == written) return game->legal_moves()[index];
        ++index;
    }
    fail("illegal move {} in {}", quote(text), format_position(game));
}

}  // namespace chessrl::hub
