#include <chessrl/core/error.hpp>
#include <chessrl/core/math.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/models/board_state.hpp>

namespace chessrl {

void PolicyBatch::clear() {
    boards.clear();
    signs.clear();
    offsets.resize(1);
    from.clear();
    to.clear();
    log_shares.clear();
}

void PolicyBatch::append(const PolicyBatch& other, std::size_t first, std::size_t last, std::size_t squares) {
    const std::uint32_t begin = other.offsets[first];
    const std::uint32_t end = other.offsets[last];
    const std::uint32_t moves = offsets.back();
    const auto row_shift = static_cast<std::uint32_t>((size() - first) * squares);  // may wrap, and wraps back
    boards.append(other.boards, first, last);
    signs.insert(signs.end(), other.signs.begin() + first, other.signs.begin() + last);
    for (std::size_t row = first; row < last; ++row) offsets.push_back(moves + other.offsets[row + 1] - begin);
    log_shares.insert(log_shares.end(), other.log_shares.begin() + begin, other.log_shares.begin() + end);
    for (const auto list : {&PolicyBatch::from, &PolicyBatch::to}) {
        (this->*list).insert((this->*list).end(), (other.*list).begin() + begin, (other.*list).begin() + end);
        for (std::uint32_t& index : std::span(this->*list).subspan(moves)) index += row_shift;
    }
}

View BoardState::view_named(std::string_view encoding_name) {
    for (const View view : {View::mover, View::white}) {
        if (BoardState{{}, 0, 0, view}.name() == encoding_name) return view;
    }
    fail("the model has no policy: its encoding is {}", quote(encoding_name));
}

float log_share(int weight, int total) { return math::log(static_cast<float>(weight) / static_cast<float>(total)); }

}  // namespace chessrl
