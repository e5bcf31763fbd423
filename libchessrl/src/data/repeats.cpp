#include "data/repeats.hpp"

#include <queue>

namespace chessrl {

ExternalSort::ExternalSort(std::size_t memory_bytes, const std::filesystem::path& temporary_folder)
    : capacity_(std::max<std::size_t>(memory_bytes / sizeof(Pair), 1)), runs_(temporary_folder) {
    pairs_.reserve(capacity_);  // pages that are never touched take no memory
}

void ExternalSort::add(const Pair& pair) {
    if (pairs_.size() == capacity_) write_run();
    pairs_.push_back(pair);
}

void ExternalSort::write_run() {
    std::ranges::sort(pairs_);
    for (const Pair& pair : pairs_) runs_.add(pair);
    pairs_.clear();
}

void ExternalSort::drain(const std::function<void(const Pair&)>& visit) {
    write_run();
    pairs_ = std::vector<Pair>();
    // The runs share the memory, each with a slice for its next pairs.
    const std::size_t count = (runs_.size() + capacity_ - 1) / capacity_;
    const std::size_t slice = std::clamp<std::size_t>(capacity_ / (count + 1), 1, TemporaryList<Pair>::block);
    std::vector<std::vector<Pair>> slices(count);
    // The lowest pair that is left of each run, with its place in the file.
    using Head = std::pair<Pair, std::uint64_t>;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    const auto take = [&](std::uint64_t place) {
        std::vector<Pair>& own = slices[place / capacity_];
        const std::size_t index = place % capacity_ % slice;
        if (index == 0) own = runs_.read(place, slice);
        heads.emplace(own[index], place);
    };
    for (std::size_t run = 0; run < count; ++run) take(run * capacity_);
    while (!heads.empty()) {
        const auto [pair, place] = heads.top();
        heads.pop();
        visit(pair);
        if (place + 1 < runs_.size() && (place + 1) % capacity_ != 0) take(place + 1);
    }
}

RepeatFilter::RepeatFilter(std::size_t memory_bytes, const std::filesystem::path& temporary_folder,
                           std::string_view game)
    : positions_(temporary_folder, game),
      by_hash_(memory_bytes / 2, temporary_folder),
      repeats_(memory_bytes / 2, temporary_folder) {}

void RepeatFilter::add(const ScoredPosition& scored) {
    by_hash_.add({scored.hash(), positions_.size()});
    positions_.add(scored);
}

void RepeatFilter::drain(std::uint64_t& repeats, const std::function<void(std::uint64_t)>& on_progress,
                         const std::function<void(const ScoredPosition&)>& visit) {
    std::optional<std::uint64_t> last_hash;
    std::uint64_t compared = 0;
    by_hash_.drain([&](const ExternalSort::Pair& pair) {
        if (std::exchange(last_hash, pair[0]) == pair[0]) {
            repeats_.add({pair[1], 0});
            ++repeats;
        }
        on_progress(++compared);
    });

    constexpr std::size_t block = TemporaryPositions::block;
    std::vector<ScoredPosition> loaded;
    std::uint64_t next = 0;
    const auto take = [&]() -> const ScoredPosition& {
        if (next % block == 0) loaded = positions_.read(next, block);
        return loaded[next++ % block];
    };
    repeats_.drain([&](const ExternalSort::Pair& repeat) {
        while (next < repeat[0]) visit(take());
        take();
    });
    while (next < positions_.size()) visit(take());
}

}  // namespace chessrl
