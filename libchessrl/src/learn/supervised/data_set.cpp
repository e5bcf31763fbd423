#include <chessrl/learn/supervised/detail/data_set.hpp>

#include <cmath>

namespace chessrl {

bool DataSet::GameFilter::keeps(const RawRecord& record, Sides sides, std::span<const std::uint64_t> earlier,
                                std::uint64_t last) {
    std::uint64_t game = last;
    for (const std::uint64_t position : earlier) game = mix64(game) + position;
    if (earlier.empty()) {
        ++empty;
    } else if (!sides[white] && !sides[black]) {
        ++underrated;
    } else if (!seen_.insert(game).second) {
        ++repeated;
    } else {
        hash.add(fmt::format("{:x} {}\n", game, result_token(record.result)));
        if (!sides[white] || !sides[black]) hash.add(sides[white] ? "white\n" : "black\n");
        keys.push_back(mix64(game));
        return true;
    }
    return false;
}

void DataSet::finish(GameFilter& filter, const RecordFiles& files) {
    const std::uint64_t games = filter.kept();
    const MoveFilter& moves = options_.moves;
    const std::string unwanted =
        moves.max_rating == 0 && moves.player.empty() ? "below min_rating" : "without " + moves.description();
    summary_ = fmt::format("{} games read and {} skipped. Left out: {} repeated, {} {}, {} without moves",
                           files.games(), files.skipped(), filter.repeated, filter.underrated, unwanted, filter.empty);
    if (games == 0) fail("there is no game to learn from: {}", summary_);
    sha256_ = filter.hash.finish();
    keys_ = std::move(filter.keys);

    split_at(split_key_for_options());
    summary_ += fmt::format(". A new run trains on {} games with {} positions, and validates on {} with {}.",
                            counts_[training].games, counts_[training].positions, counts_[validation].games,
                            counts_[validation].positions);
    if (counts_[training].positions == 0) fail("there is no position to learn from: {}", summary_);
    if (!validates_only_below(options_.unseen_below))
        summary_ +=
            " The init model may have trained on those, so they pick the best weights and no figure is reported for "
            "them.";
    if (spool_.bytes_on_disk() > 0) summary_ += fmt::format(" {} MB stream from disk.", spool_.bytes_on_disk() >> 20);
}

std::uint64_t DataSet::split_key_for_options() const {
    if (options_.validation <= 0) return 0;
    const auto [lowest, highest] = std::ranges::minmax(keys_);
    const std::uint64_t by_share =
        options_.validation < 1 ? static_cast<std::uint64_t>(std::ldexp(options_.validation, 64)) : UINT64_MAX;
    // Each part gets a game if it can.
    const std::uint64_t key = std::min(std::max(by_share, lowest + 1), highest);
    return options_.unseen_below > lowest ? std::min(key, options_.unseen_below) : key;
}

bool DataSet::validates_only_below(std::uint64_t key) const {
    return std::ranges::none_of(keys_, [&](std::uint64_t game) { return game >= key && game < least_training_key_; });
}

void DataSet::split_at(std::uint64_t key) {
    std::vector<bool> validates;
    std::uint64_t least = UINT64_MAX;
    for (const std::uint64_t game_key : keys_) {
        validates.push_back(game_key < key);
        if (game_key >= key) least = std::min(least, game_key);
    }
    if (least == UINT64_MAX) fail("the split leaves no game to train on");
    least_training_key_ = least;

    std::vector<Stretch> all;
    std::ranges::merge(stretches_[training], stretches_[validation], std::back_inserter(all), {}, &Stretch::address,
                       &Stretch::address);
    stretches_ = {};
    counts_ = {};
    for (const bool is_validation : validates) ++counts_[is_validation ? validation : training].games;
    for (Stretch stretch : all) {
        const Part part = validates[stretch.game] ? validation : training;
        stretch.first = counts_[part].positions;
        counts_[part].positions += stretch.plies;
        counts_[part].results += stretch.has_result ? stretch.plies : 0;
        stretches_[part].push_back(stretch);
    }
}

std::pair<std::span<const std::byte>, std::size_t> DataSet::locate(Part part, std::uint64_t index,
                                                                   Bytes& scratch) const {
    if (index >= counts_[part].positions) fail("there is no position {} among {}", index, counts_[part].positions);
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_[part], index, {}, &Stretch::first));
    return {spool_.read(stretch.address, stretch.bytes, scratch), index - stretch.first};
}

}  // namespace chessrl
