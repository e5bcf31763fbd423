#pragma once

#include <chessrl/core/random.hpp>
#include <chessrl/models/tensor_file.hpp>

#include <deque>
#include <functional>

namespace chessrl {

/// The newest samples of a run, each a fixed number of bytes. Memory follows the number kept.
class Replay {
public:
    /// Keeps the newest `share` of all samples, and at most `limit`.
    Replay(std::size_t sample_size, double share, std::size_t limit)
        : sample_size_(sample_size), share_(share), limit_(limit) {}

    void add(std::span<const std::byte> samples);

    /// The number of samples ever added, and the number kept.
    [[nodiscard]] std::uint64_t total() const { return total_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// One of the kept samples, of which there must be some.
    [[nodiscard]] const std::byte* draw(Random& random) const {
        const std::uint64_t index = total_ - 1 - random.below(size_);
        return pages_[index / page_size - first_page_]->data() + index % page_size * sample_size_;
    }

    void save(TensorFile& state) const;
    /// Throws if a sample is not `valid`.
    void load(const TensorFile& state, const std::function<bool(const std::byte*)>& valid);

private:
    static constexpr std::size_t page_size = 1 << 16;

    [[nodiscard]] std::size_t kept_of(std::uint64_t total) const;

    std::size_t sample_size_;
    double share_;
    std::size_t limit_;
    std::uint64_t total_ = 0;
    std::size_t size_ = 0;
    /// A full page never changes, so a checkpoint shares it and does not copy it.
    std::deque<std::shared_ptr<const Bytes>> pages_;
    std::shared_ptr<Bytes> open_page_;
    std::uint64_t first_page_ = 0;
};

}  // namespace chessrl
