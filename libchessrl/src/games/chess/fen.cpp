#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/detail/other_games.hpp>

#include <algorithm>

namespace chessrl::chess {
namespace {

constexpr std::string_view letters = "PNBRQKpnbrqk";
constexpr std::size_t max_length = 1 << 16;

void read_board(std::string_view field, Setup& setup) {
    const auto ranks = std::ranges::count(field, '/') + 1;
    if (ranks != 8) fail("the board needs 8 ranks, and has {}", ranks);
    for (int rank = 7; rank >= 0; --rank) {
        const std::string_view row = field.substr(0, field.find('/'));
        field.remove_prefix(std::min(field.size(), row.size() + 1));
        int file = 0;
        for (const char c : row) {
            if (c >= '1' && c <= '9') {
                file += c - '0';
                continue;
            }
            const Kind kind = kind_of_letter(c);
            if (kind == no_kind) fail("unknown piece letter in {}", quote(row));
            if (file < 8) {
                setup.kinds[kind] |= bit(square_at(file, rank));
                setup.colors[c < 'a' ? white : black] |= bit(square_at(file, rank));
            }
            ++file;
        }
        if (file != 8) fail("rank {} has {} squares, not 8", rank + 1, file);
    }
}

/// The rook furthest from the king on one side, among `rooks` on the king's rank; none if that side has no rook.
Bitboard outermost(Bitboard rooks, Bitboard the_king, bool king_side) {
    const Bitboard west = rooks & (the_king - 1);
    return king_side ? std::bit_floor(rooks ^ west) : west & -west;
}

void read_castling(std::string_view field, Setup& setup) {
    if (field == "-") return;
    if (field.find_first_not_of("KQkqABCDEFGHabcdefgh") != std::string_view::npos) {
        fail("the castling field {} is not castling letters or '-'", quote(field));
    }
    const bool outermost_rooks = setup.chess960;
    for (const char c : field) {
        const Color color = c < 'a' ? white : black;
        const char letter = static_cast<char>(c | 0x20);
        const Bitboard home = setup.colors[color] & rank_mask(color, 0);
        const Bitboard the_king = setup.kinds[king] & home;
        const Bitboard rooks = setup.kinds[rook] & home;
        if (the_king == 0) continue;

        const bool by_file = letter <= 'h';
        const Bitboard chosen = by_file ? rooks & file_mask(letter - 'a') : outermost(rooks, the_king, letter == 'k');
        const bool ordinary = (the_king & file_mask(4)) != 0 && (chosen & (file_mask(0) | file_mask(7))) != 0;
        if (chosen == 0 || !(ordinary || by_file || outermost_rooks)) continue;
        setup.castling_rooks |= chosen;
        setup.chess960 = setup.chess960 || !ordinary;  // a file letter off the usual squares can only mean Chess960
    }
}

/// Whether rights that `ordinary` has dropped are those of a Chess960 position. Stale flags in ordinary chess are
/// common, so all the flags must apply in Chess960, and ordinary chess must lose them all or the same on both sides.
bool are_chess960_rights(std::string_view field, const Setup& ordinary, const Setup& shuffled) {
    const Bitboard lost = shuffled.castling_rooks & ~ordinary.castling_rooks;
    if (lost == 0 || count_bits(shuffled.castling_rooks) != std::ssize(field)) return false;
    return ordinary.castling_rooks == 0 || lost >> 56 == (lost & rank_mask(white, 0));
}

void read_castling(std::string_view field, Chess960Rights otherwise, Setup& setup) {
    Setup shuffled = setup;
    read_castling(field, setup);
    if (otherwise == Chess960Rights::drop || count_bits(setup.castling_rooks) == std::ssize(field)) return;
    shuffled.chess960 = true;
    read_castling(field, shuffled);
    if (!are_chess960_rights(field, setup, shuffled)) return;
    if (otherwise == Chess960Rights::refuse)
        fail("the castling rights {} apply only in Chess960; give --chess960, or '-' for no castling", quote(field));
    setup = shuffled;
}

/// A spreadsheet puts a line in quotes, or each of its parts between semicolons.
std::string without_csv_quotes(std::string_view text) {
    if (!text.starts_with('"')) return std::string(text);
    CsvRecord record;
    CsvReader(text).next(record);
    return join(record.fields, ";");
}

Square read_en_passant(std::string_view field) {
    const std::string name = lower_case(field);
    if (name == "-") return no_square;
    if (name.size() != 2 || name[0] < 'a' || name[0] > 'h' || name[1] < '1' || name[1] > '8') {
        fail("the en passant field {} is not a square or '-'", quote(field));
    }
    return square_at(name[0] - 'a', name[1] - '1');
}

int read_counter(std::string_view field, std::string_view what) {
    const auto value = parse_unsigned(field);
    if (!value) fail("the {} {} is not a count", what, quote(field));
    return static_cast<int>(std::min<std::uint64_t>(*value, 1U << 30));
}

using Operations = decltype(Epd::operations);

/// Operations end in semicolons, and operands may be quoted.
Operations read_operations(std::string_view text) {
    Operations operations;
    std::vector<std::string>* operands = nullptr;
    while (!(text = trim(text)).empty()) {
        if (text[0] == ';') {
            operands = nullptr;
            text.remove_prefix(1);
            continue;
        }
        const bool quoted = text[0] == '"';
        if (quoted) text.remove_prefix(1);
        const std::string word(text.substr(0, text.find_first_of(quoted ? "\"" : "; \t\r\n")));
        text.remove_prefix(std::min(text.size(), word.size() + (quoted ? 1 : 0)));
        if (operands == nullptr) {
            operands = &operations[word];
        } else {
            operands->push_back(word);
        }
    }
    return operations;
}

/// Whether the text after the fields so far is EPD operations, and not a mistyped counter.
bool starts_operations(std::string_view rest) {
    if (rest.empty() || rest[0] == ';') return true;
    const bool letter = (rest[0] | 0x20) >= 'a' && (rest[0] | 0x20) <= 'z';
    constexpr std::array common{"bm ", "am ", "id ", "dm ", "c0 ", "hmvc ", "fmvn "};
    return letter && (rest.find(';') != std::string_view::npos ||
                      std::ranges::any_of(common, [&](const char* code) { return rest.starts_with(code); }));
}

Epd read_epd(std::string_view rest, bool chess960, Chess960Rights otherwise) {
    const auto next_field = [&](std::string_view if_missing) {
        const auto ends_field = [](char c) { return c == ';' || c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
        const std::string_view field(rest.begin(), std::ranges::find_if(rest, ends_field));
        rest = trim(rest.substr(field.size()));
        return field.empty() ? if_missing : field;
    };
    Setup setup{.chess960 = chess960};
    read_board(next_field(""), setup);
    const std::string side = lower_case(next_field(""));
    if (side != "w" && side != "b") fail("the side to move must be 'w' or 'b', not {}", quote(side));
    setup.side_to_move = side == "w" ? white : black;
    read_castling(next_field("-"), otherwise, setup);
    setup.en_passant = read_en_passant(next_field("-"));
    // Some suites have a dash in the place of each counter.
    while (rest == "-" || rest.starts_with("- ") || rest.starts_with("-;")) next_field("");
    if (!starts_operations(rest)) setup.halfmove_clock = read_counter(next_field(""), "halfmove clock");
    if (!starts_operations(rest)) setup.move_number = read_counter(next_field(""), "move number");
    if (!starts_operations(rest)) fail("unexpected text after the move number: {}", quote(rest));

    Operations operations = read_operations(rest);
    for (const auto& [code, operands] : operations) {
        if (code == "hmvc" && !operands.empty()) setup.halfmove_clock = read_counter(operands[0], "halfmove clock");
        if (code == "fmvn" && !operands.empty()) setup.move_number = read_counter(operands[0], "move number");
    }
    setup.move_number = std::max(setup.move_number, 1);
    return {Position(setup), std::move(operations)};
}

std::string castling_field(const Position& position) {
    std::string field;
    for (const Color color : {white, black}) {
        const Bitboard rooks = position.pieces(color, rook) & rank_mask(color, 0);
        const Bitboard the_king = position.pieces(color, king);
        for (const bool king_side : {true, false}) {
            const Bitboard right = outermost(rooks & position.castling_rooks(), the_king, king_side);
            if (right == 0) continue;
            const bool outer = right == outermost(rooks, the_king, king_side);
            const int letter = outer ? "QK"[king_side ? 1 : 0] : 'A' + file_of(lowest(right));
            field += static_cast<char>(color == white ? letter : letter | 0x20);
        }
    }
    return field.empty() ? "-" : field;
}

}  // namespace

char piece_letter(Color color, Kind kind) { return letters[color * 6 + kind]; }

Kind kind_of_letter(char letter) {
    static constexpr auto kinds = [] {
        std::array<Kind, 256> table{};
        table.fill(no_kind);
        for (std::size_t index = 0; index < letters.size(); ++index)
            table[letters[index]] = static_cast<Kind>(index % 6);
        return table;
    }();
    return kinds[static_cast<unsigned char>(letter)];
}

Epd parse_epd(std::string_view text, bool chess960, Chess960Rights otherwise) {
    try {
        if (text.size() > max_length) fail("it is longer than {} bytes", max_length);
        return read_epd(trim(without_csv_quotes(trim(plain_typography(text)))), chess960, otherwise);
    } catch (const Error& error) {
        // The text is left out of the message: the cause should be its only mention of a field.
        fail("bad FEN: {}{}", error.what(), other_game_hint(game_of_position(text), Chess::name));
    }
}

Position parse_fen(std::string_view text, bool chess960, Chess960Rights otherwise) {
    return parse_epd(text, chess960, otherwise).position;
}

std::string to_fen(const Position& position) {
    std::string board;
    for (int rank = 7; rank >= 0; --rank) {
        for (int file = 0; file < 8; ++file) {
            const Square square = square_at(file, rank);
            if (position.kind_at(square) != no_kind) {
                board += piece_letter(position.color_at(square), position.kind_at(square));
            } else if (file > 0 && board.back() < '8') {
                ++board.back();
            } else {
                board += '1';
            }
        }
        if (rank > 0) board += '/';
    }
    return fmt::format("{} {} {} {} {} {}", board, position.side_to_move() == white ? 'w' : 'b',
                       castling_field(position),
                       position.en_passant() == no_square ? "-" : square_name(position.en_passant()),
                       position.halfmove_clock(), position.move_number());
}

}  // namespace chessrl::chess
