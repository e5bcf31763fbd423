#include <chessrl/learn/supervised/data_set.hpp>

#include <cmath>

namespace chessrl {

bool DataSet::Sieve::keeps(const RawRecord& record, std::span<const std::uint64_t> earlier, std::uint64_t last) {
    std::uint64_t game = last;
    for (const std::uint64_t position : earlier) game = mix64(game) + position;
    if (earlier.empty()) {
        ++empty;
    } else if (record.rated_below(options_.min_rating)) {
        ++underrated;
    } else if (!seen_.insert(game).second) {
        ++repeated;
    } else {
        hash.add(fmt::format("{:x} {}\n", game, result_token(record.result)));
        return true;
    }
    return false;
}

void DataSet::finish(Sieve& sieve, const RecordFiles& files) {
    const std::uint64_t games = sieve.kept();
    summary_ = fmt::format("{} games read and {} skipped. Left out: {} repeated, {} below min_rating, {} without moves",
                           files.games(), files.skipped(), sieve.repeated, sieve.underrated, sieve.empty);
    if (games == 0) fail("there is no game to learn from: {}", summary_);
    sha256_ = sieve.hash.finish();

    const auto wanted = static_cast<std::uint64_t>(std::ceil(options_.validation * static_cast<double>(games)));
    counts_[validation].games = std::min(wanted, games - 1);
    counts_[training].games = games - counts_[validation].games;
    const Permutation order(games, Random(options_.seed));
    for (Stretch stretch : std::exchange(stretches_[training], {})) {
        const Part part = order(stretch.first) < counts_[validation].games ? validation : training;
        stretch.first = counts_[part].positions;
        counts_[part].positions += stretch.plies;
        counts_[part].results += stretch.has_result ? stretch.plies : 0;
        stretches_[part].push_back(stretch);
    }
    summary_ +=
        fmt::format(". Training on {} games with {} positions, and validating on {} with {}.", counts_[training].games,
                    counts_[training].positions, counts_[validation].games, counts_[validation].positions);
    if (spool_.bytes_on_disk() > 0) summary_ += fmt::format(" {} MB stream from disk.", spool_.bytes_on_disk() >> 20);
}

std::pair<std::span<const std::byte>, std::size_t> DataSet::locate(Part part, std::uint64_t index,
                                                                   Bytes& scratch) const {
    if (index >= counts_[part].positions) fail("there is no position {} among {}", index, counts_[part].positions);
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_[part], index, {}, &Stretch::first));
    return {spool_.read(stretch.address, stretch.bytes, scratch), index - stretch.first};
}

}  // namespace chessrl
