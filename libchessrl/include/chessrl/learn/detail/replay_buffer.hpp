#pragma once

#include <chessrl/core/detail/random.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

namespace chessrl {

/// The newest samples of a run, from which updates draw evenly. They lie in pages, such as blocks of bytes or whole
/// games, and a page is dropped once none of its samples is kept. So memory follows the number kept.
template <class Page>
class ReplayBuffer {
public:
    /// Keeps the newest `share` of all samples, and at most `limit`.
    ReplayBuffer(double share, std::uint64_t limit) : share_(share), limit_(limit) {}

    /// The number of samples ever added, and the number kept.
    [[nodiscard]] std::uint64_t total() const { return total_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// The number of a kept sample, of which there must be some.
    [[nodiscard]] std::uint64_t draw(Random& random) const { return total_ - 1 - random.below(size_); }

protected:
    [[nodiscard]] std::uint64_t kept_of(std::uint64_t total) const {
        return std::min(limit_, static_cast<std::uint64_t>(std::ceil(share_ * static_cast<double>(total))));
    }
    [[nodiscard]] const std::deque<Page>& pages() const { return pages_; }
    /// The number of the first page's first sample.
    [[nodiscard]] std::uint64_t first() const { return firsts_.empty() ? total_ : firsts_.front(); }

    /// Drops all pages, as if this many samples had come and gone.
    void restart_at(std::uint64_t total) {
        pages_.clear();
        firsts_.clear();
        total_ = total;
        size_ = 0;
    }
    void add_page(Page page) {
        pages_.push_back(std::move(page));
        firsts_.push_back(total_);
    }
    /// Counts samples that the last page has gained.
    void count_samples(std::uint64_t count) {
        total_ += count;
        size_ = std::min(kept_of(total_), total_ - first());
        while (firsts_.size() > 1 && firsts_[1] <= total_ - size_) {
            pages_.pop_front();
            firsts_.erase(firsts_.begin());
        }
    }

    /// A kept sample's page, and its place there.
    [[nodiscard]] std::pair<const Page&, std::size_t> place_of(std::uint64_t number) const {
        // A binary search with no branch, since none could be predicted.
        std::size_t page = 0;
        for (std::size_t count = firsts_.size(); count > 1; count -= count / 2)
            page += firsts_[page + count / 2] <= number ? count / 2 : 0;
        return {pages_[page], number - firsts_[page]};
    }

private:
    double share_;
    std::uint64_t limit_;
    std::uint64_t total_ = 0;
    std::uint64_t size_ = 0;
    std::deque<Page> pages_;
    /// The number of each page's first sample.
    std::vector<std::uint64_t> firsts_;
};

}  // namespace chessrl
