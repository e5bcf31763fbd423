#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace chessrl {

/// The sizes of a row-major tensor of up to four dimensions. With none it is a scalar.
class Shape {
public:
    static constexpr std::size_t max_rank = 4;

    constexpr Shape() = default;
    constexpr Shape(std::initializer_list<std::size_t> sizes) : Shape(std::span(sizes.begin(), sizes.size())) {}
    constexpr explicit Shape(std::span<const std::size_t> sizes) : rank_(sizes.size()) {
        if (rank_ > max_rank) refuse_rank(rank_);
        for (std::size_t i = 0; i < rank_; ++i) sizes_[i] = sizes[i];
    }

    [[nodiscard]] constexpr std::size_t rank() const { return rank_; }
    constexpr std::size_t operator[](std::size_t axis) const { return sizes_[axis]; }
    [[nodiscard]] constexpr std::span<const std::size_t> sizes() const { return {sizes_.data(), rank_}; }
    /// The number of elements.
    [[nodiscard]] constexpr std::size_t size() const { return sizes_[0] * sizes_[1] * sizes_[2] * sizes_[3]; }
    /// Such as "[128, 64]".
    [[nodiscard]] std::string text() const;

    constexpr bool operator==(const Shape&) const = default;

private:
    [[noreturn]] static void refuse_rank(std::size_t rank);

    std::array<std::size_t, max_rank> sizes_{1, 1, 1, 1};
    std::size_t rank_ = 0;
};

}  // namespace chessrl
