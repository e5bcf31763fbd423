#include "syzygy.hpp"

namespace chessrl::uci {
namespace {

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
    fathom_.open(path);
    if (path.empty()) return "";
    if (!Fathom::is_built_in()) return "this build was made without Fathom, so it plays without Syzygy tables";
    if (fathom_.most_pieces() == 0)
        return fmt::format("there are no Syzygy tables in {}, so it plays without them", quote(path));
    return fmt::format("found Syzygy tables of up to {} pieces", fathom_.most_pieces());
}

bool Syzygy::covers(const chess::Position& position) const {
    return count_bits(position.occupied()) <= fathom_.most_pieces() && position.castling_rooks() == 0;
}

std::optional<TableEntry> Syzygy::entry(const chess::Position& position) const {
    if (!covers(position)) return std::nullopt;
    if (Chess::count_moves(position) == 0) return TableEntry{position.checkers() != 0 ? -2 : 0, 0};
    if (position.halfmove_clock() >= 100 || position.insufficient_material()) return TableEntry{0, 0};
    if (const auto with_distance = fathom_.wdl_and_dtz(position)) return with_distance;
    const auto wdl = fathom_.wdl(position);
    return wdl ? std::optional(TableEntry{*wdl, std::nullopt}) : std::nullopt;
}

std::optional<int> Syzygy::probe(const chess::Position& position) const {
    const auto wdl = covers(position) ? fathom_.wdl(position) : std::nullopt;
    return wdl ? std::optional(*wdl / 2) : std::nullopt;
}

std::optional<Syzygy::RootMoves> Syzygy::probe_root(const Request<Chess>& request) const {
    const chess::Position& position = request.game.position();
    if (!covers(position)) return std::nullopt;
    // While the fifty-move rule is far off and nothing repeats, any winning move will do, and the search's is the most
    // natural. Then only the quickest do. A table may round a distance by a ply, so some plies are left to spare.
    const int spare_plies = has_repeated(request.game) ? 0 : 96 - position.halfmove_clock();

    RootMoves root{.moves = {}, .ensure_progress = true};
    for (const chess::Move move : request.candidates()) {
        GameState<Chess> game = request.game;
        game.play(move);
        const auto reply = game.outcome().result == Result::draw ? TableEntry{0, 0} : entry(game.position());
        if (!reply) return std::nullopt;
        root.ensure_progress = root.ensure_progress && reply->dtz;

        const int plies = game.position().halfmove_clock() == 0 ? 0 : reply->dtz.value_or(0);
        // Within a result, a quicker win and a slower loss rank higher.
        constexpr int ranks_per_result = 1 << 16;
        const int merit = reply->wdl < 0 ? -std::max(plies, spare_plies) : reply->wdl > 0 ? plies : 0;
        root.moves.push_back({move, -reply->wdl / 2, -reply->wdl * ranks_per_result + merit});
    }
    return root;
}

}  // namespace chessrl::uci
