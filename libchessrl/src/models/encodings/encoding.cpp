#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {
namespace {

struct NamedEncoding {
    std::string_view name;
    Encoding::Kind kind;
    View view;
};

constexpr std::array<NamedEncoding, 6> named_encodings{
    {{PieceSquares::name, Encoding::Kind::piece_squares, View::mover},
     {"board-state", Encoding::Kind::board_state, View::mover},
     {"board-state-white", Encoding::Kind::board_state, View::white},
     {"piece-planes", Encoding::Kind::piece_planes, View::white},
     {"planes", Encoding::Kind::planes, View::mover},
     {"planes-white", Encoding::Kind::planes, View::white}}};

const NamedEncoding& find_encoding(std::string_view name) {
    std::vector<std::string> names;
    for (const NamedEncoding& encoding : named_encodings) {
        if (encoding.name == name) return encoding;
        names.emplace_back(encoding.name);
    }
    fail("unknown encoding {}; the encodings are {}", quote(name), join(names, ", "));
}

template <class T>
void append_range(const std::vector<T>& from, std::size_t first, std::size_t last, std::vector<T>& to) {
    to.insert(to.end(), from.begin() + first, from.begin() + last);
}

constexpr const char* board_key = "board";
constexpr std::size_t move_variants = 3;

/// The squares off the board that come before this one, or all of them.
std::size_t squares_off_board(const BoardGeometry& board, std::size_t before = max_squares) {
    return std::ranges::count(std::span(board.cells).first(std::min(before, board.cells.size())), off_board);
}

/// Each plane is constant. There is one for each plane of pieces, with a quarter of their number off the board, and one
/// for each square there, with 1 for the viewer's piece and -1 for the other side's.
std::size_t planes_off_board(const PieceSquares& pieces) {
    const std::size_t squares = squares_off_board(pieces.board());
    return squares == 0 ? 0 : pieces.planes() + squares;
}

/// The most files or ranks that a step may cross, in the numbering of the moves' kinds.
int longest_step(const Encoding& encoding) {
    return static_cast<int>(std::max({encoding.files, encoding.ranks, board_side})) - 1;
}

std::size_t step_kinds(const Encoding& encoding) {
    const std::size_t each_way = 2 * longest_step(encoding) + 1;
    return each_way * each_way;
}

}  // namespace

Model empty_model(const PieceSquares& pieces, std::string_view encoding, std::string architecture, std::string plays) {
    Model model{std::string(pieces.game()), std::string(encoding), std::move(architecture), std::move(plays)};
    if (!is_built_in_game(pieces.game())) model.file.metadata[board_key] = pieces.board().to_json();
    return model;
}

void check_same_board(const PieceSquares& pieces, const Model& model) {
    if (model.file.metadata.contains(board_key) && model.file.text(board_key) != pieces.board().to_json())
        fail("the model was trained for another board, view or set of symmetries than {} has now", pieces.game());
}

GameEncodings GameEncodings::of(const Model& model) {
    if (std::ranges::count(game_names(), model.game) > 0 || !model.file.metadata.contains(board_key))
        return for_game<GameEncodings>(model.game);
    return {PieceSquares(BoardGeometry::parse(model.game, model.file.text(board_key)))};
}

void InputBatch::clear() {
    sparse.clear();
    planes.clear();
    signs.clear();
    offsets.resize(1);
    from.clear();
    to.clear();
    kinds.clear();
    log_shares.clear();
    move_facts.clear();
    first_sums.clear();
}

std::string_view encoding_name(Encoding::Kind kind, View view) {
    std::string_view found;
    for (const NamedEncoding& encoding : named_encodings) {
        if (encoding.kind == kind && (found.empty() || encoding.view == view)) found = encoding.name;
    }
    return found;
}

View view_of_encoding(std::string_view name) { return find_encoding(name).view; }

std::string_view Encoding::name() const { return encoding_name(kind, view); }

Encoding GameEncodings::named(std::string_view name) const {
    const NamedEncoding& found = find_encoding(name);
    Encoding encoding(pieces);
    encoding.kind = found.kind;
    encoding.view = found.view;
    if (found.kind == Encoding::Kind::board_state) encoding.inputs += state_features;
    if (encoding.is_sparse()) return encoding;

    const std::size_t frame = found.view == View::mover ? 3 : 1;
    const std::size_t state = found.kind == Encoding::Kind::planes ? state_planes[static_cast<std::size_t>(found.view)]
                                                                   : castling_plane_count;
    encoding.inputs = pieces.planes() + planes_off_board(pieces) + frame + state;
    encoding.ranks = pieces.board().ranks;
    encoding.files = pieces.board().files;
    encoding.places = encoding.ranks * encoding.files;
    return encoding;
}

Encoding GameEncodings::get(Encoding::Kind kind, View view) const { return named(encoding_name(kind, view)); }

void Encoding::append(const InputBatch& from, std::size_t first, std::size_t last, InputBatch& to) const {
    const std::uint32_t begin = from.offsets[first];
    const std::uint32_t end = from.offsets[last];
    const std::uint32_t moves = to.offsets.back();
    const auto row_shift = static_cast<std::uint32_t>((to.size() - first) * places);  // may wrap, and wraps back
    if (is_sparse()) {
        to.sparse.append(from.sparse, first * views, last * views);
    } else {
        append_range(from.planes, first * words() * inputs, last * words() * inputs, to.planes);
        append_range(from.kinds, begin, end, to.kinds);
    }
    append_range(from.signs, first, last, to.signs);
    for (std::size_t row = first; row < last; ++row) to.offsets.push_back(moves + from.offsets[row + 1] - begin);
    append_range(from.log_shares, begin, end, to.log_shares);
    if (describes_moves) to.move_facts.append(from.move_facts, begin, end);
    for (const auto list : {&InputBatch::from, &InputBatch::to}) {
        append_range(from.*list, begin, end, to.*list);
        for (std::uint32_t& index : std::span(to.*list).subspan(moves)) index += row_shift;
    }
}

void Encoding::scatter(const InputBatch& batch, std::span<float> out) const {
    if (out.size() != batch.size() * dense_size()) fail("the array needs {} rows of {}", batch.size(), dense_size());
    for (std::size_t row = 0; row < batch.sparse.rows(); ++row)
        batch.sparse.scatter(row, out.subspan(row * inputs, inputs));
    const std::size_t row = pieces.board().row();
    for (std::size_t index = 0; index < batch.planes.size(); ++index) {
        const std::size_t plane = index / inputs / words() * inputs + index % inputs;
        for (const std::size_t bit : SetBits(batch.planes[index].cells)) {
            const std::size_t cell = index / inputs % words() * 64 + bit;
            out[plane * places + cell / row * files + cell % row] = batch.planes[index].value;
        }
    }
}

void Encoding::add_board(std::span<const Placed> board, Color mover, InputBatch& batch) const {
    const BoardGeometry& geometry = pieces.board();
    const Color viewer = view == View::mover ? mover : white;
    if (board.size() > pieces.max_pieces()) fail("{} has at most {} pieces", pieces.game(), pieces.max_pieces());
    std::vector<Placed> seen;
    for (const auto [color, piece_kind, square] : board) {
        if (color > black || piece_kind < 0 || piece_kind >= geometry.piece_kinds || square < 0 ||
            square >= geometry.squares())
            fail("{} has no piece of colour {} and kind {} on square {}", pieces.game(), int{color}, piece_kind,
                 square);
        seen.push_back(
            {color == viewer ? white : black, piece_kind, viewer == white ? square : geometry.black_view[square]});
    }
    std::ranges::sort(seen, {}, &Placed::square);
    if (std::ranges::adjacent_find(seen, {}, &Placed::square) != seen.end()) fail("two pieces share a square");

    const std::size_t old_planes = batch.planes.size();
    if (!is_sparse()) add_piece_planes(seen, viewer == mover, batch);
    if (is_sparse() ? inputs != pieces.inputs() : batch.planes.size() - old_planes != words() * inputs)
        fail("the encoding {} reads more of a position than its pieces", name());
    for (std::size_t row = 0; is_sparse() && row < views; ++row) {
        for (const Placed piece : seen) {
            const std::size_t feature =
                (piece.color * geometry.piece_kinds + piece.kind) * pieces.squares() + piece.square;
            batch.sparse.add(static_cast<std::uint32_t>(row == 0 ? feature : pieces.opposite(feature)));
        }
        batch.sparse.end_row();
    }
    begin_moves(viewer == mover, 0, batch);
}

std::size_t Encoding::move_kinds() const {
    return step_kinds(*this) + move_variants + squares_off_board(pieces.board());
}

float Encoding::log_share(int weight, int total) {
    return math::log(static_cast<float>(weight) / static_cast<float>(total));
}

void Encoding::add_piece_planes(std::span<const Placed> board, bool movers_view, InputBatch& batch) const {
    const BoardGeometry& geometry = pieces.board();
    const std::size_t row = geometry.row();
    const std::size_t constants = planes_off_board(pieces);
    for (std::size_t word = 0; word < words(); ++word) {
        // The cells of this word that lie from a file and a rank on.
        const auto cells_from = [&](std::size_t file, std::size_t rank) {
            const std::uint64_t of_rank = (std::uint64_t{1} << files) - (std::uint64_t{1} << file);
            std::uint64_t cells = 0;
            for (std::size_t first = rank * row, start = 64 * word; first < std::min(ranks * row, start + 64);
                 first += row) {
                if (first + row > start)
                    cells |= first >= start ? of_rank << (first - start) : of_rank >> (start - first);
            }
            return cells;
        };
        const std::uint64_t whole = cells_from(0, 0);
        const std::size_t first = batch.planes.size();
        const std::size_t first_constant = first + pieces.planes();
        batch.planes.resize(first_constant);
        batch.planes.resize(first_constant + constants, {whole, 0});
        for (const Placed piece : board) {
            const int plane = piece.color * geometry.piece_kinds + piece.kind;
            const int cell = geometry.cells[piece.square];
            if (cell == off_board) {
                batch.planes[first_constant + plane].value += 0.25F;
                batch.planes[first_constant + pieces.planes() + squares_off_board(geometry, piece.square)].value =
                    piece.color == white ? 1 : -1;
            } else if (std::cmp_equal(cell / 64, word)) {
                batch.planes[first + plane].cells |= std::uint64_t{1} << cell % 64;
            }
        }
        batch.planes.push_back({movers_view ? whole : 0});
        if (view == View::white) continue;
        batch.planes.push_back({cells_from(0, (ranks + 1) / 2)});
        batch.planes.push_back({cells_from((files + 1) / 2, 0)});
    }
}

void Encoding::set_move(std::size_t index, int from, int to, int variant, InputBatch& batch) const {
    const BoardGeometry& board = pieces.board();
    const int row = board.row();
    const auto place = [&](int cell) {
        return static_cast<std::uint32_t>((batch.size() - 1) * places + cell / row * files + cell % row);
    };
    int start = board.cells[from];
    int end = board.cells[to];
    std::size_t move_kind = step_kinds(*this) + variant - 1;
    if (start == off_board || end == off_board) {
        move_kind = step_kinds(*this) + move_variants + squares_off_board(board, start == off_board ? from : to);
        start = end = std::max({start, end, 0});
    } else if (variant == 0) {
        const int most = longest_step(*this);
        move_kind = (end / row - start / row + most) * (2 * most + 1) + end % row - start % row + most;
    }
    batch.from[index] = place(start);
    batch.to[index] = place(end);
    batch.kinds.push_back(static_cast<std::uint32_t>(move_kind));
}

void Encoding::share_evenly(std::size_t first, InputBatch& batch) {
    const auto index_of = [&](std::size_t i) { return std::tuple(batch.from[i], batch.to[i], batch.kinds[i]); };
    for (std::size_t i = first; i < batch.from.size(); ++i) {
        int sharing = 0;
        for (std::size_t j = first; j < batch.from.size(); ++j) sharing += index_of(j) == index_of(i) ? 1 : 0;
        if (sharing > 1) batch.log_shares[i] = log_share(1, sharing);
    }
}

}  // namespace chessrl
