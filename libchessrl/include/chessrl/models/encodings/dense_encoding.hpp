#pragma once

#include <chessrl/core/shape.hpp>
#include <chessrl/games/any_game.hpp>
#include <chessrl/models/encodings/encoding.hpp>

#include <functional>

namespace chessrl {

/// Any of the encodings in docs/model-file.md as plain floats, for networks outside the library.
class DenseEncoding {
public:
    /// Throws if the game or the encoding is unknown.
    DenseEncoding(std::string_view game, std::string_view name);

    /// Of one position: [inputs], or [planes, ranks, files].
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] View view() const { return view_; }
    /// Fills a row of `shape().size()` floats for each position.
    void write(const AnyPositions& positions, std::span<float> out) const;

private:
    Shape shape_;
    View view_ = View::mover;
    std::function<void(const AnyPositions&, float*)> write_;
};

}  // namespace chessrl
