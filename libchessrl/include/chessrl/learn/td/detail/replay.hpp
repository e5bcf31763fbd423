#pragma once

#include <chessrl/learn/detail/replay_buffer.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <functional>

namespace chessrl {

/// A replay buffer of samples that each have a fixed number of bytes. A full page never changes, so a checkpoint shares
/// it and does not copy it.
class Replay : public ReplayBuffer<std::shared_ptr<const Bytes>> {
public:
    Replay(std::size_t sample_size, double share, std::size_t limit)
        : ReplayBuffer(share, limit), sample_size_(sample_size) {}

    void add(std::span<const std::byte> samples);
    [[nodiscard]] const std::byte* at(std::uint64_t number) const {
        const auto [page, place] = place_of(number);
        return page->data() + place * sample_size_;
    }

    void save(TensorFile& state) const;
    /// Throws if a sample is not `valid`.
    void load(const TensorFile& state, const std::function<bool(const std::byte*)>& valid);

private:
    static constexpr std::size_t page_size = 1 << 16;

    std::size_t sample_size_;
    std::shared_ptr<Bytes> open_page_;
};

}  // namespace chessrl
