#include "syzygy.hpp"

#ifdef CHESSRL_HAS_FATHOM
#include <tbprobe.h>
#endif

namespace chessrl::uci {
namespace {

#ifdef CHESSRL_HAS_FATHOM

constexpr bool has_fathom = true;

/// Returns the most pieces of any table there.
int open_tables(const std::string& path) { return tb_init(path.c_str()) ? static_cast<int>(TB_LARGEST) : 0; }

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

/// The position must have a legal move.
std::optional<Syzygy::Entry> read_dtz(const chess::Position& position) {
    const unsigned result = ask_fathom(tb_probe_root, position, position.halfmove_clock(), nullptr);
    if (result == TB_RESULT_FAILED) return std::nullopt;
    return Syzygy::Entry{static_cast<int>(TB_GET_WDL(result)) - TB_DRAW, static_cast<int>(TB_GET_DTZ(result))};
}

#else

constexpr bool has_fathom = false;

int open_tables(const std::string& /*path*/) { return 0; }
std::optional<int> read_wdl(const chess::Position& /*position*/) { return std::nullopt; }
std::optional<Syzygy::Entry> read_dtz(const chess::Position& /*position*/) { return std::nullopt; }

#endif

/// Whether any position has come up twice since the last capture or pawn move.
bool has_repeated(const GameState<Chess>& game) {
    const auto earlier =
        game.earlier().last(std::min<std::size_t>(game.earlier().size(), game.position().halfmove_clock()));
    std::vector<std::uint64_t> hashes(earlier.begin(), earlier.end());
    hashes.push_back(game.position().key());
    std::ranges::sort(hashes);
    return std::ranges::adjacent_find(hashes) != hashes.end();
}

}  // namespace

std::string Syzygy::open(const std::string& path) {
    most_pieces_ = open_tables(path);
    if (path.empty()) return "";
    if (!has_fathom) return "this build was made without Fathom, so it plays without Syzygy tables";
    if (most_pieces_ == 0)
        return fmt::format("there are no Syzygy tables in {}, so it plays without them", quote(path));
    return fmt::format("found Syzygy tables of up to {} pieces", most_pieces_);
}

bool Syzygy::covers(const chess::Position& position) const {
    return count_bits(position.occupied()) <= most_pieces_ && position.castling_rooks() == 0;
}

std::optional<Syzygy::Entry> Syzygy::entry(const chess::Position& position) const {
    if (!covers(position)) return std::nullopt;
    if (Chess::count_moves(position) == 0) return Entry{position.checkers() != 0 ? -2 : 0, 0};
    if (position.halfmove_clock() >= 100 || position.insufficient_material()) return Entry{0, 0};
    if (const auto with_distance = read_dtz(position)) return with_distance;
    const auto wdl = read_wdl(position);
    return wdl ? std::optional(Entry{*wdl, std::nullopt}) : std::nullopt;
}

std::optional<int> Syzygy::probe(const chess::Position& position) const {
    const auto wdl = covers(position) ? read_wdl(position) : std::nullopt;
    return wdl ? std::optional(*wdl / 2) : std::nullopt;
}

std::optional<Syzygy::RootMoves> Syzygy::probe_root(const Request<Chess>& request) const {
    const chess::Position& position = request.game.position();
    if (!covers(position)) return std::nullopt;
    // While the fifty-move rule is far off and nothing repeats, any winning move will do, and the search's is the most
    // natural. Then only the quickest do. A table may round a distance by a ply, so some plies are left to spare.
    const int spare_plies = has_repeated(request.game) ? 0 : 96 - position.halfmove_clock();

    RootMoves root{.best = {}, .ensure_progress = true};
    std::pair best_rank{-3, 0};
    for (const chess::Move move : request.candidates()) {
        GameState<Chess> game = request.game;
        game.play(move);
        const auto reply = game.outcome().result == Result::draw ? Entry{0, 0} : entry(game.position());
        if (!reply) return std::nullopt;
        root.ensure_progress = root.ensure_progress && reply->dtz;

        const int plies = game.position().halfmove_clock() == 0 ? 0 : reply->dtz.value_or(0);
        const std::pair rank{-reply->wdl, reply->wdl < 0 ? -std::max(plies, spare_plies) : reply->wdl > 0 ? plies : 0};
        if (rank > best_rank) root.best.clear();
        if (rank >= best_rank) root.best.push_back(move);
        best_rank = std::max(best_rank, rank);
    }
    root.result = best_rank.first / 2;
    return root;
}

}  // namespace chessrl::uci
