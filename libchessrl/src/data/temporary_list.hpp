#pragma once

#include <chessrl/data/detail/random_access_file.hpp>

#include <algorithm>
#include <vector>

namespace chessrl {

/// A list of plain values that keeps all but the newest few in a temporary file.
template <class Value>
class TemporaryList {
public:
    explicit TemporaryList(const std::filesystem::path& folder) : file_(RandomAccessFile::temporary(folder)) {}

    [[nodiscard]] std::uint64_t size() const { return stored() + newest_.size(); }

    void add(const Value& value) {
        newest_.push_back(value);
        if (newest_.size() < block) return;
        file_.append(std::as_bytes(std::span(newest_)));
        newest_.clear();
    }

    /// Up to `count` values from `first` on. Several threads may read at once.
    [[nodiscard]] std::vector<Value> read(std::uint64_t first, std::size_t count) const {
        std::vector<Value> values(std::min<std::uint64_t>(count, size() - std::min(first, size())));
        const std::size_t in_file = std::min<std::uint64_t>(values.size(), stored() - std::min(first, stored()));
        file_.read(first * sizeof(Value), std::as_writable_bytes(std::span(values).first(in_file)));
        for (std::size_t i = in_file; i < values.size(); ++i) values[i] = newest_[first + i - stored()];
        return values;
    }

    /// So many values are worth one read or write.
    static constexpr std::size_t block = 4096;

private:
    [[nodiscard]] std::uint64_t stored() const { return file_.size() / sizeof(Value); }

    RandomAccessFile file_;
    std::vector<Value> newest_;
};

}  // namespace chessrl
