#pragma once

#include <chessrl/core/detail/shape.hpp>
#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

#include <functional>

namespace chessrl {

/// Any of the encodings in docs/model-file.md as plain floats, for networks outside the library.
class DenseEncoding {
public:
    /// The most legal moves that `+moves` has room for. No position of a game of chess has more than 218.
    static constexpr std::size_t listed_moves = 224;

    /// A sparse encoding's name may be followed by `+opponent`, which appends the other side's view. `piece-squares`
    /// may end in `+relations`, which appends those of both sides and the phase, and then in `+patterns`. Last may come
    /// `+moves`, which appends the facts of the legal moves. Throws if a name is unknown.
    DenseEncoding(std::string_view game, std::string_view name);

    /// Of one position: [inputs], or [planes, ranks, files].
    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// The encoding itself, which lacks the relations.
    [[nodiscard]] const Encoding& base() const { return base_; }
    [[nodiscard]] Color viewer(Color mover) const { return base_.view == View::mover ? mover : white; }
    /// Fills a row of `shape().size()` floats for each position.
    void write(const AnyPositions& positions, std::span<float> out) const;

private:
    Encoding base_;
    Shape shape_;
    std::function<void(const AnyPositions&, float*)> write_;
};

}  // namespace chessrl
