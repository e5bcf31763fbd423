#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

namespace chessrl {

/// A list that lives on the stack and costs nothing to construct. The caller guarantees the capacity.
template <class T, std::size_t Capacity>
class FixedList {
public:
    static constexpr std::size_t capacity = Capacity;

    FixedList() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the items under `{}`

    void push_back(T item) {
        assert(size_ < Capacity);
        items_[size_++] = item;
    }
    void clear() { size_ = 0; }
    /// Takes in items that were written through `end()`, or drops the last ones.
    void set_end(const T* last) {
        size_ = static_cast<std::uint32_t>(last - items_.data());
        assert(size_ <= Capacity);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t i) { return items_[i]; }
    const T& operator[](std::size_t i) const { return items_[i]; }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    [[nodiscard]] const T* begin() const { return items_.data(); }
    [[nodiscard]] const T* end() const { return items_.data() + size_; }

private:
    std::uint32_t size_ = 0;
    std::array<T, Capacity> items_;
};

}  // namespace chessrl
