#include <chessrl/games/detail/action_space.hpp>
#include <chessrl/models/encodings/detail/dense_encoding.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {
namespace {

template <Game G>
constexpr std::size_t cell_count = G::ranks * G::files;

/// Where a cell of the 8 x 8 grid lies in a plane of the game's own size.
template <Game G>
constexpr int index_of_cell(int cell) {
    return cell / 8 * G::files + cell % 8;
}

template <Game G>
CHESSRL_INLINE void set_cells(Plane plane, float* out) {
    if (plane.cells == (0x0101010101010101ULL >> (64 - 8 * G::ranks)) * ((1U << G::files) - 1)) {
        std::fill_n(out, cell_count<G>, plane.value);
    } else {
        for (const unsigned cell : SetBits(plane.cells))
            out[G::files == 8 ? cell : index_of_cell<G>(static_cast<int>(cell))] = plane.value;
    }
}

/// Planes are mostly empty, so `set(position, out)` gets zeros and sets the cells that are not.
template <Game G>
auto plane_writer(std::size_t size, const auto& make_setter) {
    return [=](const AnyPositions& positions, float* first) {
        auto set = make_setter();
        isa::run([&] {
            for (float* out = first; const auto& position : positions.of<G>()) {
                std::memset(out, 0, size * sizeof(float));
                set(position, out);
                out += size;
            }
        });
    };
}

template <Game G>
auto board_planes_setter(const Encoding& encoding) {
    return [&encoding, batch = InputBatch()](const typename G::Position& position, float* out) mutable {
        batch.clear();
        encoding.add<G>(position, {}, batch);
        for (std::size_t i = 0; i < batch.planes.size(); ++i) set_cells<G>(batch.planes[i], out + i * cell_count<G>);
    };
}

/// The planes of `piece-planes`. One loop over the pieces is quicker than one for each plane.
template <Game G>
auto piece_planes_setter() {
    return [](const typename G::Position& position, float* out) {
        G::for_each_piece(position, [&](Placed piece) {
            out[(piece.color * G::piece_kinds + piece.kind) * cell_count<G> +
                index_of_cell<G>(checked_cell<G>(piece.square))] = 1;
        });
        out += 2 * G::piece_kinds * cell_count<G>;
        if (G::side_to_move(position) == white) std::fill_n(out, cell_count<G>, 1.0F);
        for (const std::uint64_t rooks : castling_planes(position)) set_cells<G>({rooks}, out += cell_count<G>);
    };
}

/// Writes the relations of both sides and the phase, and then perhaps the patterns, onto zeros.
void write_relations(const PieceSquares& pieces, std::span<const std::uint32_t> movers_view, bool with_patterns,
                     float* out) {
    const Relations relations = pieces.relations();
    RelationCounts counts;
    counts.lists_patterns = with_patterns;
    relations.count(pieces.piece_sets(movers_view), counts);
    for (const Color side : {white, black}) {
        for (const auto& pair : std::span(counts.of).first(relations.full_size)) *out++ = pair[side];
    }
    *out++ = static_cast<float>(counts.phase) / opening_phase;
    for (const int entry : std::span(counts.patterns).first(counts.patterns_found)) {
        const int from_one = entry / 2 + 1;
        *out++ = static_cast<float>(entry % 2 == white ? from_one : -from_one);
    }
}

template <Game G>
auto scattering_writer(const Encoding& encoding, std::size_t size, bool with_patterns) {
    return [encoding, size, with_patterns](const AnyPositions& positions, float* out) {
        InputBatch batch;
        for (const auto& position : positions.of<G>()) {
            batch.clear();
            encoding.add<G>(position, {}, batch);
            std::fill_n(out, size, 0.0F);
            encoding.scatter(batch, {out, encoding.dense_size()});
            if (size > encoding.dense_size()) {
                const std::span movers_view = std::span(batch.sparse.columns).first(batch.sparse.offsets[1]);
                write_relations(encoding.pieces, movers_view, with_patterns, out + encoding.dense_size());
            }
            out += size;
        }
    };
}

/// Each row of `write` gains a table of the legal moves. That has a row for each, with its `from-to` action plus one
/// and then the inputs of its facts. Of moves with the same action, only the first is listed.
template <Game G>
auto moves_appender(const auto& write, std::size_t old_size, std::size_t size, const Encoding& encoding) {
    return [=](const AnyPositions& positions, float* first) {
        write(positions, first);
        SparseBatch facts;
        // From the last row back, since the rows move apart.
        for (std::size_t row = positions.size(); row-- > 0;) {
            float* const start = first + row * size;
            std::memmove(start, first + row * old_size, old_size * sizeof(float));
            std::fill(start + old_size, start + size, 0.0F);

            const auto& position = positions.of<G>()[row];
            const Color viewer = encoding.view == View::mover ? G::side_to_move(position) : white;
            const auto action = [&](auto move) { return ActionSpace().action<G>(move, viewer); };
            typename G::MoveList legal;
            G::legal_moves(position, legal);
            typename G::MoveList listed;
            for (const auto move : legal) {
                if (G::twin_weight(move) == 0 || std::ranges::count(listed, action(move), action) == 0)
                    listed.push_back(move);
            }
            if (listed.size() > DenseEncoding::listed_moves)
                fail("{} has more than {} moves", G::format_position(position), DenseEncoding::listed_moves);
            facts.clear();
            const std::size_t count = Encoding::add_move_facts<G>(position, listed, facts).facts;
            float* out = start + old_size;
            for (std::size_t i = 0; i < listed.size(); ++i) {
                *out++ = static_cast<float>(action(listed[i]) + 1);
                out = std::copy_n(&facts.columns[i * count], count, out);
            }
        }
    };
}

constexpr std::string_view with_moves = "+moves";
constexpr std::string_view with_patterns = "+patterns";
constexpr std::string_view with_relations = "+relations";
constexpr std::string_view with_opponent = "+opponent";

/// A name, cut into that of a network's own encoding and the endings that follow it.
struct DenseName {
    explicit DenseName(std::string_view name) : base(name) {}

    bool take(std::string_view ending) {
        const bool found = base.ends_with(ending);
        if (found) base.remove_suffix(ending.size());
        return found;
    }

    std::string_view base;
    bool has_moves = take(with_moves);
    bool has_patterns = take(with_patterns);
    bool has_relations = take(with_relations);
    bool has_opponent = take(with_opponent);
};

Encoding base_encoding(std::string_view game, const DenseName& parts) {
    const auto [name, has_moves, has_patterns, has_relations, has_opponent] = parts;
    Encoding encoding = with_built_in_game(game, [&]<class G>(G) { return Encoding::of<G>(parts.base); });
    if ((has_opponent || has_moves) && !encoding.is_sparse())
        fail("{} applies only to sparse encodings", has_moves ? with_moves : with_opponent);
    if (has_relations && (encoding.kind != Encoding::Kind::piece_squares || encoding.pieces.relations().size == 0))
        fail("{} applies only to piece-squares, in a game that has relations", with_relations);
    if (has_patterns && (!has_relations || encoding.pieces.relations().patterns == 0))
        fail("{} applies only after {}, in a game that has patterns", with_patterns, with_relations);
    encoding.views = has_opponent ? 2 : 1;
    return encoding;
}

}  // namespace

DenseEncoding::DenseEncoding(std::string_view game, std::string_view name)
    : base_(base_encoding(game, DenseName(name))) {
    const Encoding& encoding = base_;
    const DenseName parts(name);
    const std::size_t relations = (parts.has_relations ? 2 * encoding.pieces.relations().full_size + 1 : 0) +
                                  (parts.has_patterns ? max_patterns_on_board : 0);
    shape_ = encoding.is_sparse() ? Shape{encoding.dense_size() + relations}
                                  : Shape{encoding.inputs, encoding.ranks, encoding.files};
    with_built_in_game(game, [&]<class G>(G) {
        write_ = scattering_writer<G>(encoding, shape_.size(), parts.has_patterns);
        // Planes that fit one word have quicker ways.
        if constexpr (plane_words(G::ranks, G::files) == 1) {
            if (encoding.kind == Encoding::Kind::planes) {
                write_ = plane_writer<G>(shape_.size(), [encoding] { return board_planes_setter<G>(encoding); });
            } else if (encoding.kind == Encoding::Kind::piece_planes) {
                write_ = plane_writer<G>(shape_.size(), [] { return piece_planes_setter<G>(); });
            }
        }
        if (parts.has_moves) {
            const std::size_t old_size = shape_.size();
            shape_ = {old_size + listed_moves * (1 + GameEncodings::of<G>().move_facts().facts)};
            write_ = moves_appender<G>(write_, old_size, shape_.size(), encoding);
        }
    });
}

void DenseEncoding::write(const AnyPositions& positions, std::span<float> out) const {
    if (out.size() != positions.size() * shape_.size())
        fail("the array needs {} rows of {}", positions.size(), shape_.size());
    write_(positions, out.data());
}

}  // namespace chessrl
