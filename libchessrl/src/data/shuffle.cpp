#include "data/shuffle.hpp"

namespace chessrl {

PileDraw::PileDraw(std::span<const std::uint64_t> sizes) : tree_(std::bit_ceil(sizes.size()) + 1) {
    for (std::size_t pile = 0; pile < sizes.size(); ++pile) add(pile, sizes[pile]);
}

void PileDraw::add(std::size_t pile, std::uint64_t amount) {
    total_ += amount;
    for (std::size_t node = pile + 1; node < tree_.size(); node += node & -node) tree_[node] += amount;
}

std::size_t PileDraw::draw(Random& random) const {
    std::uint64_t rank = random.next() % total_;
    std::size_t pile = 0;
    for (std::size_t step = (tree_.size() - 1) / 2; step > 0; step /= 2) {
        if (tree_[pile + step] > rank) continue;
        pile += step;
        rank -= tree_[pile];
    }
    return pile;
}

template <class Record>
ExternalShuffle<Record>::ExternalShuffle(std::size_t memory_bytes, std::filesystem::path temporary_folder,
                                         Random random)
    : capacity_(std::clamp<std::size_t>(memory_bytes / sizeof(Record), 1, UINT32_MAX)),
      folder_(std::move(temporary_folder)),
      random_(random) {
    records_.reserve(capacity_);  // pages that are never touched take no memory
}

template <class Record>
void ExternalShuffle<Record>::add(const ScoredPosition& scored) {
    if (records_.size() == capacity_) write_run();
    records_.push_back(Record::of(scored));
}

template <class Record>
void ExternalShuffle<Record>::write_run() {
    random_.shuffle(std::span(records_));
    if (!file_) file_ = RandomAccessFile::temporary(folder_);
    file_->append(std::as_bytes(std::span(records_)));
    run_sizes_.push_back(records_.size());
    records_.clear();
}

template <class Record>
void ExternalShuffle<Record>::drain(const std::function<void(const ScoredPosition&)>& visit) {
    if (file_) {
        write_run();
        merge_runs(visit);
        return;
    }
    random_.shuffle(std::span(records_));
    for (const Record& record : records_) visit(record.unpack());
}

template <class Record>
void ExternalShuffle<Record>::merge_runs(const std::function<void(const ScoredPosition&)>& visit) {
    // The runs share the memory, each with a slice for its next positions.
    const std::size_t slice = std::max<std::size_t>(capacity_ / run_sizes_.size(), 1);
    records_.resize(slice * run_sizes_.size());
    std::vector<std::uint64_t> taken(run_sizes_.size());
    for (PileDraw runs(run_sizes_); !runs.empty();) {
        const std::size_t run = runs.draw(random_);
        runs.take(run);
        const std::uint64_t index = taken[run]++;
        const std::span own = std::span(records_).subspan(run * slice, slice);
        if (index % slice == 0) {
            file_->read((run * capacity_ + index) * sizeof(Record),
                        std::as_writable_bytes(own.first(std::min<std::uint64_t>(slice, run_sizes_[run] - index))));
        }
        visit(own[index % slice].unpack());
    }
}

template class ExternalShuffle<StoredPosition>;
template class ExternalShuffle<StoredText>;

}  // namespace chessrl
