#pragma once

#include <chessrl/data/input.hpp>
#include <chessrl/games/book_reader.hpp>

namespace chessrl {

/// Whether an opening book holds games and not positions: by its name, or else by how it starts. `in` comes from
/// `open_input`.
bool is_book_of_games(const std::filesystem::path& path, std::istream& in);

/// `read_book` on a plain or compressed file of either kind.
template <Game G>
std::vector<typename G::Position> read_openings(const std::filesystem::path& path, bool shuffled = false) {
    return in_context("openings " + quote(path.string()), [&] {
        const auto in = open_input(path);
        return read_book<G>(*in, is_book_of_games(path, *in) ? BookKind::games : BookKind::positions, shuffled);
    });
}

}  // namespace chessrl
