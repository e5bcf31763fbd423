#include <chessrl/learn/td/replay.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

std::string page_name(std::uint64_t page) { return fmt::format("state.replay.{:08}", page); }

}  // namespace

std::size_t Replay::kept_of(std::uint64_t total) const {
    return std::min(limit_, static_cast<std::size_t>(std::ceil(share_ * static_cast<double>(total))));
}

void Replay::add(std::span<const std::byte> samples) {
    while (!samples.empty()) {
        if (total_ % page_size == 0) {
            pages_.push_back(open_page_ = std::make_shared<Bytes>());
            open_page_->reserve(page_size * sample_size_);
        }
        const auto part = samples.first(std::min(samples.size(), (page_size - total_ % page_size) * sample_size_));
        open_page_->insert(open_page_->end(), part.begin(), part.end());
        total_ += part.size() / sample_size_;
        samples = samples.subspan(part.size());
    }
    size_ = kept_of(total_);
    for (; first_page_ < (total_ - size_) / page_size; ++first_page_) pages_.pop_front();
}

void Replay::save(TensorFile& state) const {
    state.metadata["state.replay.total"] = std::to_string(total_);
    for (std::uint64_t number = first_page_; const auto& page : pages_) {
        const Shape shape{page->size() / sample_size_, sample_size_};
        state.add(page_name(number++), {"U8", shape, shape[0] == page_size ? page : std::make_shared<Bytes>(*page)});
    }
}

void Replay::load(const TensorFile& state, const std::function<bool(const std::byte*)>& valid) {
    total_ = state.count("state.replay.total");
    size_ = kept_of(total_);
    first_page_ = (total_ - size_) / page_size;
    pages_.clear();
    for (std::uint64_t number = first_page_; number * page_size < total_; ++number) {
        const std::size_t count = std::min<std::uint64_t>(page_size, total_ - number * page_size);
        auto page = state.at(page_name(number)).bytes;
        bool intact = page->size() == count * sample_size_;
        for (std::size_t i = 0; intact && i < count; ++i) intact = valid(page->data() + i * sample_size_);
        if (!intact) fail("the replay buffer is damaged");
        if (count < page_size) page = open_page_ = std::make_shared<Bytes>(*page);
        pages_.push_back(std::move(page));
    }
}

}  // namespace chessrl
