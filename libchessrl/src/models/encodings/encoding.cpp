#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/text.hpp>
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

}  // namespace

void InputBatch::clear() {
    sparse.clear();
    planes.clear();
    signs.clear();
    offsets.resize(1);
    from.clear();
    to.clear();
    kinds.clear();
    log_shares.clear();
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
    encoding.inputs = pieces.planes() + frame + state;
    encoding.ranks = ranks;
    encoding.files = files;
    encoding.places = ranks * files;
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
        append_range(from.planes, first * inputs, last * inputs, to.planes);
        append_range(from.kinds, begin, end, to.kinds);
    }
    append_range(from.signs, first, last, to.signs);
    for (std::size_t row = first; row < last; ++row) to.offsets.push_back(moves + from.offsets[row + 1] - begin);
    append_range(from.log_shares, begin, end, to.log_shares);
    for (const auto list : {&InputBatch::from, &InputBatch::to}) {
        append_range(from.*list, begin, end, to.*list);
        for (std::uint32_t& index : std::span(to.*list).subspan(moves)) index += row_shift;
    }
}

void Encoding::scatter(const InputBatch& batch, std::span<float> out) const {
    if (out.size() != batch.size() * dense_size()) fail("the array needs {} rows of {}", batch.size(), dense_size());
    for (std::size_t row = 0; row < batch.sparse.rows(); ++row)
        batch.sparse.scatter(row, out.subspan(row * inputs, inputs));
    for (std::size_t plane = 0; plane < batch.planes.size(); ++plane) {
        for (const std::size_t cell : SetBits(batch.planes[plane].cells))
            out[plane * places + cell / 8 * files + cell % 8] = batch.planes[plane].value;
    }
}

float Encoding::log_share(int weight, int total) {
    return math::log(static_cast<float>(weight) / static_cast<float>(total));
}

void Encoding::add_frame(bool movers_view, std::uint64_t board, InputBatch& batch) const {
    batch.planes.push_back({movers_view ? board : 0});
    if (view == View::white) return;
    const std::uint64_t far_ranks = ~std::uint64_t{0} << (ranks + 1) / 2 * board_side;
    const std::uint64_t right_files = 0x0101010101010101ULL * (0xFFU << (files + 1) / 2 & 0xFFU);
    batch.planes.push_back({board & far_ranks});
    batch.planes.push_back({board & right_files});
}

void Encoding::set_move(std::size_t index, int from, int to, int variant, InputBatch& batch) const {
    const auto place = [&](int cell) {
        return static_cast<std::uint32_t>((batch.size() - 1) * places + cell / 8 * files + cell % 8);
    };
    const int ranks_moved = to / 8 - from / 8;
    const int files_moved = to % 8 - from % 8;
    batch.from[index] = place(from);
    batch.to[index] = place(to);
    batch.kinds.push_back(variant > 0 ? steps + variant - 1 : (ranks_moved + 7) * 15 + files_moved + 7);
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
