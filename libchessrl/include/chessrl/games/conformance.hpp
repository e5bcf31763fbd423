#pragma once

#include <chessrl/games/detail/geometry.hpp>
#include <chessrl/games/detail/record_reader.hpp>

#include <set>
#include <sstream>

// The checks that every game must pass before a search or a learner can be trusted with it. They need no test
// framework:
//
//     for (const std::string& fault : conformance_faults<MyGame>()) fmt::print("{}\n", fault);

namespace chessrl {

struct ConformanceOptions {
    /// The checks look at every position of this many random games.
    int games = 20;
    std::uint64_t seed = 1;
};

namespace conformance {

/// Each check throws an `Error` that says what is wrong.
inline void require(bool holds, std::string_view rule) {
    if (!holds) fail("{}", rule);
}

/// A piece as (colour, kind, square), which can be compared and sorted.
using Piece = std::array<int, 3>;

inline Piece piece_of(Placed piece) { return {piece.color, piece.kind, piece.square}; }

template <Game G>
std::vector<Piece> sorted_pieces(const typename G::Position& position) {
    std::vector<Piece> pieces;
    G::for_each_piece(position, [&](Placed piece) { pieces.push_back(piece_of(piece)); });
    std::ranges::sort(pieces);
    return pieces;
}

template <Game G>
void check_board() {
    const auto is_square = [](int square) { return square >= 0 && square < G::squares; };
    require(std::ssize(G::file_names) >= G::files, "file_names must name every file");
    std::set<int> cells;
    for (int square = 0; square < G::squares; ++square) {
        const int cell = checked_cell<G>(square);
        require(cell == off_board || cells.insert(cell).second, "every square needs a cell of its own");
        const int seen = G::view(black, square);
        const int mirrored = G::mirror(square);
        require(G::view(white, square) == square, "White's view must leave every square as it is");
        require(is_square(seen) && G::view(black, seen) == square, "Black's view must give a square, and undo itself");
        require(is_square(mirrored) && G::mirror(mirrored) == square, "mirror must give a square, and undo itself");
    }
    require(G::side_to_move(G::start()) == white, "white must move first; side_names can call it something else");
    BoardGeometry::of<G>().check();
}

/// Plays a game again in the image of each symmetry that leaves the start as it is. The rules give no way to set up
/// the images under the others.
template <Game G>
void check_symmetries(const GameState<G>& game) {
    for (int index = 1; index < G::symmetries && game.outcome().over(); ++index) {
        const auto image_of = [&](const typename G::Position& position) {
            std::vector<Piece> pieces = sorted_pieces<G>(position);
            for (Piece& piece : pieces) piece[2] = G::symmetric(index, piece[2]);
            std::ranges::sort(pieces);
            return pieces;
        };
        if (image_of(game.start()) != sorted_pieces<G>(game.start()) || G::has_shuffled_starts) continue;
        auto position = game.start();
        GameState<G> image(position);
        for (const auto move : game.moves()) {
            const auto moves = image.legal_moves();
            require(moves.size() == G::count_moves(position), "a position's image must have as many moves as it has");
            position = G::play(position, move);
            const auto* same = std::ranges::find(moves, image_of(position), [&](auto other) {
                return sorted_pieces<G>(G::play(image.position(), other));
            });
            require(same != moves.end(), "a move's image must be legal in the position's image");
            image.play(*same);
        }
        require(image.outcome().result == game.outcome().result, "a game's image must have the same result");
    }
}

template <Game G>
void check_pieces(const GameState<G>& game) {
    const std::vector<Piece> pieces = sorted_pieces<G>(game.position());
    require(std::ssize(pieces) <= G::max_pieces, "there are more than max_pieces pieces");
    std::set<int> taken;
    for (const auto& [color, kind, square] : pieces) {
        require(kind >= 0 && kind < G::piece_kinds, "a piece's kind must be from 0 to piece_kinds - 1");
        require(square >= 0 && square < G::squares, "a piece's square must be from 0 to squares - 1");
        taken.insert(square);
    }
    require(taken.size() == pieces.size(), "two pieces share a square");
}

template <Game G>
void check_move_lists(const GameState<G>& game) {
    const auto& position = game.position();
    const auto legal = game.legal_moves();
    require(G::count_moves(position) == legal.size(), "count_moves must count the legal moves");
    require(G::is_lost(position) == GameDefaults<G>::is_lost(position),
            "is_lost must agree with the moves and the outcome");
    for (const auto move : legal) {
        require(G::may_win_at_once(position, move) || !G::is_lost(G::play(position, move)),
                "may_win_at_once must be true for a move that wins");
    }
    require(!legal.empty() || G::outcome_without_moves(position).over(), "with no legal move, the game must be over");
    require(!legal.empty() || G::typical_margin == 0 ||
                std::clamp(G::margin(position), -1, 1) == reward(game.outcome().result, game.side_to_move()),
            "the margin must be the mover's, and agree with the result");

    typename G::MoveList parts;
    G::noisy_moves(position, parts);
    const std::size_t noisy = parts.size();
    G::quiet_moves(position, parts);
    require(std::ranges::is_permutation(parts, legal), "the noisy and the quiet moves must make up the legal ones");
    for (std::size_t i = 0; i < parts.size(); ++i) {
        require(std::ranges::count(legal, parts[i]) == 1, "a move is listed twice");
        require(G::is_noisy(position, parts[i]) == (i < noisy), "is_noisy must agree with noisy_moves");
        for (const int square : {G::from(parts[i]), G::to(parts[i])})
            require(square >= 0 && square < G::squares, "from and to must give squares");
        require(G::move_key(parts[i]) != 0 && G::find_move(position, G::move_key(parts[i])).has_value(),
                "a move's key must not be zero, and find_move must find a move with it");
    }
    Random random(G::hash(position));
    const auto picked = G::random_move(position, random);
    const bool agrees = picked ? !legal.empty() && *picked == Random(G::hash(position)).pick(legal) : legal.empty();
    require(agrees, "random_move must give the legal move at a random index");
}

template <Game G>
void check_changes(const GameState<G>& game) {
    const std::vector<Piece> before = sorted_pieces<G>(game.position());
    for (const auto move : game.legal_moves()) {
        std::vector<Piece> pieces = before;
        G::for_each_change(
            game.position(), move,
            [&](Placed piece) {
                require(std::erase(pieces, piece_of(piece)) == 1, "for_each_change removes a piece that is not there");
            },
            [&](Placed piece) { pieces.push_back(piece_of(piece)); });
        std::ranges::sort(pieces);
        const auto next = G::play(game.position(), move);
        require(pieces == sorted_pieces<G>(next), "for_each_change must lead to the pieces of the next position");
        require(G::side_to_move(next) != game.side_to_move(), "the sides must move in turn; make a pass a move");
        require(G::hash(next) != G::hash(game.position()), "a move must change the hash");
    }
}

template <Game G>
void check_notation(const GameState<G>& game) {
    const auto& position = game.position();
    const auto read = parse_position<G>(G::format_position(position), true);
    require(G::hash(read) == G::hash(position) && sorted_pieces<G>(read) == sorted_pieces<G>(position) &&
                G::side_to_move(read) == game.side_to_move(),
            "parse_position must read back what format_position writes");
    for (const auto move : game.legal_moves()) {
        require(G::parse_move(position, G::format_move(position, move)) == move,
                "parse_move must read back what format_move writes");
        require(G::parse_move(position, G::record_move(position, move)) == move,
                "parse_move must read back what record_move writes");
    }
}

/// Writes a game, and reads it back.
template <Game G>
void check_record_of(const GameState<G>& game) {
    const std::string name = R"(a "]b\ {c)";
    std::istringstream in(format_record(game, {.white = name, .outcome = game.outcome()}));
    int games = 0;
    const auto compare = [&](const GameState<G>& read, const RawRecord& record) {
        ++games;
        require(std::ranges::equal(read.moves(), game.moves()) && G::hash(read.position()) == G::hash(game.position()),
                "a record must read back as the same moves; a move's text needs a letter or a digit, and no space");
        require(record.result == game.outcome().result && record.player(white) == name, "a record must keep its tags");
    };
    read_records<G>(in,
                    {compare, [](std::size_t, const std::string& cause) { fail("its record is refused: {}", cause); }});
    require(games == 1, "a record must read back as one game; no move may look like a result");
}

/// A finished game is written whole, and again from the position after its first move.
template <Game G>
void check_records(const GameState<G>& game) {
    if (!game.outcome().over() || game.plies() == 0) return;
    check_record_of(game);
    GameState<G> rest(G::play(game.start(), game.moves()[0]));
    for (const auto move : game.moves().subspan(1)) rest.play(move);
    check_record_of(rest);
}

template <Game G>
void check_relations(const GameState<G>& game) {
    const auto counts = [&](Color viewer, int symmetry) {
        PieceSets pieces;
        G::for_each_piece(game.position(), [&](Placed piece) {
            const int square = G::view(viewer, G::symmetric(symmetry, piece.square));
            pieces.toggle({piece.color == viewer ? white : black, piece.kind, square});
        });
        RelationCounts found;
        found.lists_patterns = true;
        found.mover = game.side_to_move() == viewer ? white : black;
        G::count_relations(pieces, found);
        for (int index = 0; auto& pair : found.of) {
            const int most = index++ < G::relations + G::finer_relations ? 255 : 0;
            require(std::max(std::abs(pair[white]), std::abs(pair[black])) <= most,
                    "a relation's count must be from -255 to 255, and its index below their number");
            if (viewer == black) std::swap(pair[white], pair[black]);
        }
        std::vector<int> patterns;
        for (const int entry : std::span(found.patterns).first(found.patterns_found)) {
            require(entry / 2 < G::patterns, "a pattern's number must be below the number of patterns");
            patterns.push_back(entry ^ viewer);
        }
        std::ranges::sort(patterns);
        return std::tuple(found.of, G::phase(pieces), patterns);
    };
    require(counts(black, 0) == counts(white, 0), "relations, patterns and phase must be the same in both views");
    for (int symmetry = 1; symmetry < G::symmetries; ++symmetry) {
        require(counts(white, symmetry) == counts(white, 0),
                "relations, patterns and phase must be the same in the mirror, and under every other symmetry");
    }
}

}  // namespace conformance

/// Runs the checks, and returns a line for each one that fails, with the first position where it does. If the board or
/// the pieces are at fault, the checks that rely on them are left out.
template <Game G>
std::vector<std::string> conformance_faults(const ConformanceOptions& options = {}) {
    using namespace conformance;
    constexpr int most_plies = std::min(G::ply_limit, 10'000);
    std::vector<std::string> faults;
    const auto run = [&](std::string_view name, void (*check)(const GameState<G>&)) {
        Random random(options.seed);
        GameState<G> game;
        try {
            for (int index = 0; index < options.games; ++index) {
                game.reset(start_position<G>(index % 2 == 1, random));
                for (check(game); !game.outcome().over() && !game.legal_moves().empty() && game.plies() < most_plies;
                     check(game))
                    game.play(random.pick(game.legal_moves()));
            }
        } catch (const Error& error) {
            faults.push_back(fmt::format("{}: {} (in {})", name, error.what(), G::format_position(game.position())));
        }
    };
    try {
        check_board<G>();
    } catch (const Error& error) {
        return {fmt::format("board: {}", error.what())};
    }
    run("pieces", check_pieces<G>);
    if (!faults.empty()) return faults;
    run("move lists", check_move_lists<G>);
    run("changes", check_changes<G>);
    run("notation", check_notation<G>);
    run("records", check_records<G>);
    run("symmetries", check_symmetries<G>);
    if constexpr (G::relations > 0) run("relations", check_relations<G>);
    return faults;
}

}  // namespace chessrl
