#include "fathom.hpp"

#include <chessrl/engine.hpp>

#ifdef CHESSRL_HAS_FATHOM
#include <tbprobe.h>
#endif

namespace chessrl::uci {
namespace {

#ifdef _WIN32
constexpr char folder_separator = ';';
#else
constexpr char folder_separator = ':';
#endif

#ifdef CHESSRL_HAS_FATHOM

constexpr bool has_fathom = true;

/// Returns the most pieces of any table there. After an empty path, Fathom still gives the figure of the last one.
int find_tables(const std::string& path) {
    return tb_init(path.c_str()) && !path.empty() ? static_cast<int>(TB_LARGEST) : 0;
}

/// Calls one of Fathom's probes, with no castling rights.
unsigned ask_fathom(auto probe, const chess::Position& position, unsigned clock, auto... more) {
    using namespace chess;
    return probe(position.pieces(white), position.pieces(black), position.pieces(king), position.pieces(queen),
                 position.pieces(rook), position.pieces(bishop), position.pieces(knight), position.pieces(pawn), clock,
                 0, position.en_passant() == no_square ? 0 : position.en_passant(), position.side_to_move() == white,
                 more...);
}

std::optional<int> read_wdl(const chess::Position& position) {
    const unsigned result = ask_fathom(tb_probe_wdl, position, 0);
    return result != TB_RESULT_FAILED ? std::optional(static_cast<int>(result) - TB_DRAW) : std::nullopt;
}

std::optional<TableEntry> read_dtz(const chess::Position& position) {
    const unsigned result = ask_fathom(tb_probe_root, position, position.halfmove_clock(), nullptr);
    if (result == TB_RESULT_FAILED) return std::nullopt;
    return TableEntry{static_cast<int>(TB_GET_WDL(result)) - TB_DRAW, static_cast<int>(TB_GET_DTZ(result))};
}

#else

constexpr bool has_fathom = false;

int find_tables(const std::string& /*path*/) { return 0; }
std::optional<int> read_wdl(const chess::Position& /*position*/) { return std::nullopt; }
std::optional<TableEntry> read_dtz(const chess::Position& /*position*/) { return std::nullopt; }

#endif

constexpr std::array kinds_but_king{chess::pawn, chess::knight, chess::bishop, chess::rook, chess::queen};
/// A material's number has a digit for each piece but the kings. It is never 0, and says the colour and the kind.
constexpr std::size_t material_base = 2 * kinds_but_king.size() + 1;

auto material_of(const chess::Position& position) {
    std::array<std::array<int, kinds_but_king.size()>, 2> material{};
    for (const Color color : {white, black}) {
        for (const chess::Kind kind : kinds_but_king) material[color][kind] = count_bits(position.pieces(color, kind));
    }
    return material;
}

/// A position with this material and no capture. Fathom tries captures first, and skips the table if one of them wins.
chess::Position quiet_position(const auto& material) {
    for (Random random;;) {
        chess::Setup setup;
        const auto place = [&](Color color, chess::Kind kind) {
            chess::Bitboard square = 0;
            // A pawn can stand on each of the six middle ranks.
            while ((square & ~(setup.colors[white] | setup.colors[black])) == 0)
                square = chess::Bitboard{1} << (8 + random.below(48));
            setup.colors[color] |= square;
            setup.kinds[kind] |= square;
        };
        for (const Color color : {white, black}) {
            place(color, chess::king);
            for (const chess::Kind kind : kinds_but_king) {
                for (int count = 0; count < material[color][kind]; ++count) place(color, kind);
            }
        }
        try {
            const GameState<Chess> game{chess::Position(setup)};
            const auto captures = [&](chess::Move move) { return game.position().is_capture(move); };
            if (std::ranges::none_of(game.legal_moves(), captures)) return game.position();
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the position is not legal, so another is tried
        }
    }
}

/// One side's half of a table's name, such as "KRP".
std::string side_name(const auto& counts) {
    std::string name = "K";
    for (const chess::Kind kind : {chess::queen, chess::rook, chess::bishop, chess::knight, chess::pawn})
        name.append(counts[kind], chess::piece_letter(white, kind));
    return name;
}

/// Reads the start of a table of distances. After five bytes come the orders of the pieces in each of its parts, and
/// then each part's flags and compression code.
bool has_wide_part(std::string_view header, std::size_t parts, std::size_t order_bytes) {
    constexpr unsigned mapped_and_wide = 2 | 16;
    constexpr unsigned single_value = 128;
    const auto byte = [&](std::size_t at) -> std::size_t {
        return at < header.size() ? static_cast<unsigned char>(header[at]) : 0;
    };
    std::size_t at = 5 + parts * order_bytes;
    at += at % 2;
    for (std::size_t part = 0; part < parts; ++part) {
        if ((byte(at) & mapped_and_wide) == mapped_and_wide) return true;
        if ((byte(at) & single_value) != 0) {
            at += 2;
            continue;
        }
        const std::size_t code_lengths = byte(at + 8) - byte(at + 9) + 1;
        at += 10 + 2 * code_lengths;
        const std::size_t symbols = byte(at) + 256 * byte(at + 1);
        at += 2 + 3 * symbols + symbols % 2;
    }
    return false;
}

}  // namespace

bool Fathom::is_built_in() { return has_fathom; }

void Fathom::open(const std::string& path) {
    // Fathom reads past the end of a path that ends in a separator.
    folders_.clear();
    for (const std::string_view folder : split(path, folder_separator)) {
        if (!folder.empty()) folders_.emplace_back(folder);
    }
    most_pieces_ = find_tables(join(folders_, {&folder_separator, 1}));
    std::size_t materials = 1;
    for (int pieces = 2; pieces < most_pieces_; ++pieces) materials *= material_base;
    is_open_ = std::vector<std::atomic<bool>>(materials);
}

std::atomic<bool>& Fathom::is_open(const Material& material) const {
    std::size_t number = 0;
    for (std::size_t digit = 1; const auto& side : material) {
        for (const int count : side) {
            for (int piece = 0; piece < count; ++piece) number = number * material_base + digit;
            ++digit;
        }
    }
    return is_open_[number];
}

void Fathom::open_results(const Material& material) const {
    if (is_open(material)) return;
    for (const Color victim : {white, black}) {
        for (const chess::Kind kind : kinds_but_king) {
            Material left = material;
            if (left[victim][kind]-- == 0) continue;
            open_results(left);
            // The capture may be a promotion too.
            if (kind == chess::pawn || left[!victim][chess::pawn]-- == 0) continue;
            for (const chess::Kind promoted : std::span(kinds_but_king).subspan(1)) {
                Material after = left;
                ++after[!victim][promoted];
                open_results(after);
            }
        }
    }
    read_wdl(quiet_position(material));
    is_open(material) = true;
}

std::optional<int> Fathom::wdl(const chess::Position& position) const {
    if (const Material material = material_of(position); !is_open(material)) {
        const std::scoped_lock lock(opening_);
        open_results(material);
    }
    return read_wdl(position);
}

bool Fathom::has_wide_distances(const Material& material) const {
    constexpr std::size_t max_header_bytes = 1 << 16;
    const std::array names{side_name(material[white]), side_name(material[black])};
    const int sides_with_pawns =
        (material[white][chess::pawn] > 0 ? 1 : 0) + (material[black][chess::pawn] > 0 ? 1 : 0);
    // A table with pawns has a part for each file of the leading one, from a to d.
    const std::size_t parts = sides_with_pawns > 0 ? 4 : 1;
    const std::size_t order_bytes = names[white].size() + names[black].size() + (sides_with_pawns == 2 ? 2 : 1);
    for (const std::filesystem::path folder : folders_) {
        for (const Color first : {white, black}) {
            const auto file = folder / fmt::format("{}v{}.rtbz", names[first], names[!first]);
            if (has_wide_part(read_start(file, max_header_bytes), parts, order_bytes)) return true;
        }
    }
    return false;
}

std::optional<TableEntry> Fathom::wdl_and_dtz(const chess::Position& position) const {
    return has_wide_distances(material_of(position)) ? std::nullopt : read_dtz(position);
}

}  // namespace chessrl::uci
