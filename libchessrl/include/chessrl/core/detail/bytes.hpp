#pragma once

#include <chessrl/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace chessrl {

using Bytes = std::vector<std::byte>;

/// Appends plain values to a byte buffer.
class ByteWriter {
public:
    explicit ByteWriter(Bytes& bytes) : bytes_(&bytes) {}

    template <class T>
        requires std::is_trivially_copyable_v<T>
    void write(const T& value) {
        append(std::as_bytes(std::span(&value, 1)));
    }

    /// Makes room for `size` bytes, and returns where to put them before the next write.
    std::byte* extend(std::size_t size) {
        bytes_->resize(bytes_->size() + size);
        return bytes_->data() + bytes_->size() - size;
    }

    /// Writes a contiguous list with its length.
    template <class List>
    void write_list(const List& list) {
        write<std::uint64_t>(list.size());
        append(std::as_bytes(std::span(list)));
    }

private:
    void append(std::span<const std::byte> raw) { bytes_->insert(bytes_->end(), raw.begin(), raw.end()); }

    Bytes* bytes_;
};

/// Reads back what a `ByteWriter` wrote, in the same order.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class T>
        requires std::is_trivially_copyable_v<T>
    T read() {
        T value;
        std::memcpy(&value, take(1, sizeof(T)), sizeof(T));
        return value;
    }

    /// Replaces the contents of a vector or string.
    template <class List>
    void read_list(List& list) {
        const auto count = read<std::uint64_t>();
        const std::byte* raw = take(count, sizeof(list[0]));
        list.resize(count);
        if (count > 0) std::memcpy(list.data(), raw, count * sizeof(list[0]));
    }

    /// The bytes that are still to be read.
    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

    /// Passes over `count` items of `size` bytes, and returns where they are.
    const std::byte* take(std::size_t count, std::size_t size) {
        if (count > rest_.size() / size) fail("serialised data ends too early");
        const std::byte* start = rest_.data();
        rest_ = rest_.subspan(count * size);
        return start;
    }

private:
    std::span<const std::byte> rest_;
};

}  // namespace chessrl
