#include <chessrl/learn/td/detail/replay.hpp>

#include <algorithm>

namespace chessrl {
namespace {

std::string page_name(std::uint64_t page) { return fmt::format("state.replay.{:08}", page); }

}  // namespace

void Replay::add(std::span<const std::byte> samples) {
    while (!samples.empty()) {
        if (total() % page_size == 0) {
            add_page(open_page_ = std::make_shared<Bytes>());
            open_page_->reserve(page_size * sample_size_);
        }
        const auto part = samples.first(std::min(samples.size(), (page_size - total() % page_size) * sample_size_));
        open_page_->insert(open_page_->end(), part.begin(), part.end());
        count_samples(part.size() / sample_size_);
        samples = samples.subspan(part.size());
    }
}

void Replay::save(TensorFile& state) const {
    state.metadata["state.replay.total"] = std::to_string(total());
    for (std::uint64_t number = first() / page_size; const auto& page : pages()) {
        const Shape shape{page->size() / sample_size_, sample_size_};
        state.add(page_name(number++), {"U8", shape, shape[0] == page_size ? page : std::make_shared<Bytes>(*page)});
    }
}

void Replay::load(const TensorFile& state, const std::function<bool(const std::byte*)>& valid) {
    const std::uint64_t stored = state.count("state.replay.total");
    restart_at((stored - kept_of(stored)) / page_size * page_size);
    while (total() < stored) {
        const std::size_t count = std::min<std::uint64_t>(page_size, stored - total());
        auto page = state.at(page_name(total() / page_size)).bytes;
        bool intact = page->size() == count * sample_size_;
        for (std::size_t i = 0; intact && i < count; ++i) intact = valid(page->data() + i * sample_size_);
        if (!intact) fail("the replay buffer is damaged");
        if (count < page_size) page = open_page_ = std::make_shared<Bytes>(*page);
        add_page(std::move(page));
        count_samples(count);
    }
}

}  // namespace chessrl
