#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace chessrl {

/// A sparse matrix on the host, built row by row. `clear` keeps the memory.
struct SparseBatch {
    /// Row i holds the entries [offsets[i], offsets[i + 1]).
    std::vector<std::uint32_t> offsets{0};
    std::vector<std::uint32_t> columns;
    /// Empty while every entry is 1.
    std::vector<float> values;

    [[nodiscard]] std::size_t rows() const { return offsets.size() - 1; }

    void clear() {
        offsets.resize(1);
        columns.clear();
        values.clear();
    }

    /// Adds a 1 to the open row.
    void add(std::uint32_t column) { columns.push_back(column); }

    void add(std::uint32_t column, float value) {
        values.resize(columns.size(), 1.0F);
        columns.push_back(column);
        values.push_back(value);
    }

    /// Writes a row's entries onto zeros, as far as `out` reaches.
    void scatter(std::size_t row, std::span<float> out) const {
        for (std::size_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
            if (columns[entry] < out.size()) out[columns[entry]] = values.empty() ? 1 : values[entry];
        }
    }

    /// Adds the rows [first, last) of another batch.
    void append(const SparseBatch& other, std::size_t first, std::size_t last) {
        const std::uint32_t begin = other.offsets[first];
        const std::uint32_t end = other.offsets[last];
        const auto size = static_cast<std::uint32_t>(columns.size());
        columns.insert(columns.end(), other.columns.begin() + begin, other.columns.begin() + end);
        if (!other.values.empty()) {
            values.resize(size, 1.0F);
            values.insert(values.end(), other.values.begin() + begin, other.values.begin() + end);
        }
        if (!values.empty()) values.resize(columns.size(), 1.0F);
        for (std::size_t row = first; row < last; ++row) offsets.push_back(size + other.offsets[row + 1] - begin);
    }

    void end_row() {
        if (!values.empty()) values.resize(columns.size(), 1.0F);
        offsets.push_back(static_cast<std::uint32_t>(columns.size()));
    }
};

}  // namespace chessrl
