#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/data/training_positions.hpp>

namespace chessrl {
namespace {

constexpr std::size_t scan_records = 4096;

enum TrainingStream : std::uint8_t { block_order, window_order };

/// A seeded order of the numbers below `size`, like `Permutation` but several times quicker. Each round multiplies by
/// an odd number, which carries low bits up, and folds the high bits down again.
class WindowOrder {
public:
    WindowOrder(std::uint64_t size, Random random)
        : size_(size), mask_(std::bit_ceil(size) - 1), fold_((std::popcount(mask_) + 2) / 2) {
        for (std::uint64_t& key : keys_) key = random.next();
    }

    std::uint64_t operator()(std::uint64_t index) const {
        do {
            for (const std::uint64_t key : keys_) {
                index = (index * (key | 1) + (key >> 32)) & mask_;
                index ^= index >> fold_;
            }
        } while (index >= size_);
        return index;
    }

private:
    std::uint64_t size_;
    std::uint64_t mask_;
    int fold_;
    std::array<std::uint64_t, 4> keys_{};
};

bool has_winning_capture(const BulletRecord& record) try {
    return winning_capture(record.unpack().position).has_value();
} catch (const Error&) {
    return false;  // a board that cannot be played from can still be learned from
}

CHESSRL_INLINE bool keeps_record(const PositionFilter& filter, const BulletRecord& record) {
    return filter.keeps_score(record.score) && !(filter.skip_checks && record.in_check()) &&
           !(filter.guesses_captures() && has_winning_capture(record));
}

void add_to_hash(std::span<const std::byte> records, Sha256& hash) {
    hash.add({reinterpret_cast<const char*>(records.data()), records.size()});
}

/// Sets `records`, of `size` bytes each, to those that `order` puts at `first` and after.
void gather_positions(const Bytes& window, const WindowOrder& order, std::uint64_t first, std::span<std::byte> records,
                      std::size_t size) {
    constexpr std::size_t group = 64;  // their cache misses overlap
    for (std::size_t done = 0, all = records.size() / size; done < all; done += group) {
        const std::size_t count = std::min(group, all - done);
        std::array<const std::byte*, group> picked;
        for (std::size_t i = 0; i < count; ++i) {
            picked[i] = &window[order(first + done + i) * size];
            __builtin_prefetch(picked[i]);
            __builtin_prefetch(picked[i] + size - 1);
        }
        for (std::size_t i = 0; i < count; ++i) std::memcpy(&records[(done + i) * size], picked[i], size);
    }
}

}  // namespace

TrainingPositions::TrainingPositions(std::span<const std::filesystem::path> paths, Options options)
    : options_(std::move(options)) {
    Sha256 hash;
    const std::vector<PositionFile> files = list_position_files(paths, options_.notes, options_.format);
    check_views_apply(files, options_.views);
    for (const PositionFile& file : files) {
        files_.push_back(file.path);
        if (!scan_in_place(file, hash)) scan_into_copy(file, hash);
    }
    if (kept_ == 0) {
        fail("there is no scored position to learn from{}",
             skipped_ > 0 ? fmt::format(": the filters drop all {}", skipped_)
                          : "; text needs scores or results, and PGN needs scores in its comments");
    }
    sha256_ = hash.finish();
    hold_out_validation();
    const std::uint64_t blocks_in_buffer = std::max<std::uint64_t>(options_.buffer / block_size_, 1);
    windows_ = std::max<std::uint64_t>((training_blocks() + blocks_in_buffer - 1) / blocks_in_buffer, 1);
    window_.reserve((training_blocks() / windows_ + 2) * block_size_ * options_.record_size);
}

void TrainingPositions::count_kept(int score) {
    constexpr std::size_t usual_max_blocks = 1 << 17;
    constexpr std::size_t max_block_size = 4096;
    if ((kept_ & (block_size_ - 1)) == 0) {
        if (block_starts_.size() == usual_max_blocks && block_size_ < max_block_size) {
            for (std::size_t block = 0; block < usual_max_blocks / 2; ++block)
                block_starts_[block] = block_starts_[2 * block];
            block_starts_.resize(usual_max_blocks / 2);
            block_size_ *= 2;
        }
        block_starts_.push_back(records_);
    }
    ++kept_;
    has_scores_ = has_scores_ || score != 0;
}

/// False if the file is not plain bulletformat, or if the general reader must refuse the filter for it.
bool TrainingPositions::scan_in_place(const PositionFile& file, Sha256& hash) {
    constexpr std::size_t max_open_files = 500;
    std::error_code ignored;
    if (file.format != &bullet_format || options_.game != Chess::name || is_named_as_packed(file.path) ||
        sources_.size() >= max_open_files || options_.filter.needs_plies() ||
        !std::filesystem::is_regular_file(file.path, ignored))
        return false;
    stretches_.push_back({records_, sources_.size(), 0});
    const RandomAccessFile& source = sources_.emplace_back(file.path);
    const auto refuse = [&](std::uint64_t offset, std::string_view cause) {
        // The general reader says what else the file might be. It fails within a few positions if it is something else.
        PositionInput input(file);
        ScoredPosition scored;
        for (std::size_t count = 0; count < scan_records && input.next(scored);) ++count;
        fail("{}: byte {}: {}", quote(file.path.string()), offset, cause);
    };
    if (const std::uint64_t rest = source.size() % sizeof(BulletRecord))
        refuse(source.size() - rest, "it is truncated within a position");

    std::vector<BulletRecord> piece;
    for (std::uint64_t offset = 0; offset < source.size(); offset += scan_records * sizeof(BulletRecord)) {
        if (options_.stop != nullptr && *options_.stop) throw Interrupted{};
        piece.resize(std::min<std::uint64_t>(scan_records, (source.size() - offset) / sizeof(BulletRecord)));
        source.read(offset, std::as_writable_bytes(std::span(piece)));
        std::size_t kept = 0;
        const std::size_t sound = isa::run([&] {
            std::size_t index = 0;
            for (; index < piece.size() && piece[index].fault() == nullptr; ++index, ++records_) {
                if (!keeps_record(options_.filter, piece[index])) continue;
                count_kept(piece[index].score);
                BulletRecord& record = piece[kept++] = piece[index];
                if (record.has_score() && record.has_result()) record.extra = {};
            }
            return index;
        });
        if (sound < piece.size()) refuse(offset + sound * sizeof(BulletRecord), piece[sound].fault());
        skipped_ += piece.size() - kept;
        add_to_hash(std::as_bytes(std::span(piece).first(kept)), hash);
    }
    return true;
}

void TrainingPositions::scan_into_copy(const PositionFile& file, Sha256& hash) {
    PositionInput input(file, {.filter = options_.filter,
                               .notes = options_.notes,
                               .stop = options_.stop,
                               .views = options_.views,
                               .game = options_.game});
    if (!copy_) {
        copy_ = sources_.size();
        sources_.push_back(RandomAccessFile::temporary());
    }
    RandomAccessFile& copy = sources_[*copy_];
    stretches_.push_back({records_, *copy_, copy.size()});
    const std::size_t full = scan_records * options_.record_size;
    Bytes piece;
    do {
        piece.clear();
        for (ScoredPosition scored; piece.size() < full && input.next(scored); ++records_) {
            if (scored.other) {
                options_.write_record(scored, ByteWriter(piece).extend(options_.record_size));
            } else {
                ByteWriter(piece).write(BulletRecord::of(scored));
            }
            count_kept(scored.score);
        }
        add_to_hash(piece, hash);
        copy.append(piece);
    } while (piece.size() == full);
    skipped_ += input.left_out().positions;
}

void TrainingPositions::hold_out_validation() {
    // Each place gives several blocks in a row if blocks are short, since a game's positions resemble each other.
    constexpr std::size_t positions_in_a_row = 1024;
    const std::uint64_t blocks = std::min<std::uint64_t>(options_.validation, kept_ / 10) / block_size_;
    const std::uint64_t places = std::min(blocks, blocks * block_size_ / positions_in_a_row + 1);
    const std::size_t block_bytes = block_size_ * options_.record_size;
    validation_.resize(blocks * block_bytes);
    for (std::uint64_t index = 0; index < blocks; ++index) {
        const std::uint64_t place = index * places / blocks;
        const std::uint64_t training_before = (2 * place + 1) * (whole_blocks() - blocks) / (2 * places);
        held_out_.push_back(training_before);
        read_block(training_before + index, std::span(validation_).subspan(index * block_bytes, block_bytes));
    }
}

std::size_t TrainingPositions::filter_again(std::span<std::byte> records, bool filters) const {
    const std::span piece(reinterpret_cast<BulletRecord*>(records.data()), records.size() / sizeof(BulletRecord));
    const std::optional<std::size_t> kept = isa::run([&]() -> std::optional<std::size_t> {
        std::size_t count = 0;
        for (const BulletRecord& read : piece) {
            if (read.fault() != nullptr) return std::nullopt;
            if (!filters || keeps_record(options_.filter, read)) piece[count++] = read;
        }
        return count;
    });
    if (piece.empty() || !kept) fail("a file of positions has changed since training began");
    return *kept;
}

void TrainingPositions::read_block(std::uint64_t block, std::span<std::byte> records) const {
    const std::size_t size = options_.record_size;
    const std::uint64_t end = block + 1 < block_starts_.size() ? block_starts_[block + 1] : records_;
    const bool has_dropped = end - block_starts_[block] != records.size() / size;
    // Records are read into the free part of `records`, where the kept ones then close up.
    for (std::uint64_t record = block_starts_[block]; !records.empty();) {
        const auto next = std::ranges::upper_bound(stretches_, record, {}, &Stretch::first_record);
        const Stretch& stretch = *std::prev(next);
        const std::uint64_t stop = std::min(end, next == stretches_.end() ? records_ : next->first_record);
        const std::size_t count = std::min<std::uint64_t>(records.size() / size, stop - record);
        const std::span piece = records.first(count * size);
        sources_[stretch.source].read(stretch.offset + (record - stretch.first_record) * size, piece);
        // The temporary file holds only kept positions, some of which a filter without their moves would drop.
        const bool is_own = stretch.source == copy_ && count > 0;
        records = records.subspan(size * (is_own ? count : filter_again(piece, has_dropped)));
        record += count;
    }
}

void TrainingPositions::load_window(std::uint64_t epoch, std::uint64_t window, Executor& executor) {
    if (windows_ == 1) epoch = 0;  // every epoch has the same blocks, so they are read once
    if (loaded_ == std::pair(epoch, window)) return;
    loaded_.reset();
    const Permutation order(training_blocks(), Random(options_.seed, {block_order, epoch}));
    const std::uint64_t first = blocks_before(window);
    const std::uint64_t blocks = blocks_before(window + 1) - first;
    const std::size_t rest = window + 1 == windows_ ? kept_ % block_size_ : 0;
    const std::size_t block_bytes = block_size_ * options_.record_size;
    window_.resize(blocks * block_bytes + rest * options_.record_size);
    const std::size_t per_task = std::max<std::size_t>(scan_records / block_size_, 1);
    executor.for_each((blocks + per_task - 1) / per_task, [&](std::size_t task, int /*worker*/) {
        for (std::uint64_t index = task * per_task; index < std::min<std::uint64_t>(blocks, (task + 1) * per_task);
             ++index) {
            const std::uint64_t training_block = order(first + index);
            const auto held_before = std::ranges::upper_bound(held_out_, training_block) - held_out_.begin();
            read_block(training_block + held_before, std::span(window_).subspan(index * block_bytes, block_bytes));
        }
    });
    if (rest > 0) read_block(whole_blocks(), std::span(window_).last(rest * options_.record_size));
    loaded_ = {epoch, window};
}

void TrainingPositions::read(std::uint64_t first, std::span<std::byte> records, Executor& executor) {
    constexpr std::size_t per_task = 1024;
    const std::size_t bytes = options_.record_size;
    while (!records.empty()) {
        const std::uint64_t epoch = first / size();
        const std::uint64_t block = first % size() / block_size_;
        // The last window that has no more than `block` blocks before it.
        const std::uint64_t window =
            block < training_blocks() ? ((block + 1) * windows_ - 1) / training_blocks() : windows_ - 1;
        load_window(epoch, window, executor);

        const std::uint64_t start = first % size() - blocks_before(window) * block_size_;
        const std::size_t count = std::min<std::uint64_t>(records.size() / bytes, window_.size() / bytes - start);
        const WindowOrder order(window_.size() / bytes, Random(options_.seed, {window_order, epoch, window}));
        executor.for_each((count + per_task - 1) / per_task, [&](std::size_t task, int /*worker*/) {
            const std::size_t done = task * per_task;
            gather_positions(window_, order, start + done,
                             records.subspan(done * bytes, std::min(per_task, count - done) * bytes), bytes);
        });
        first += count;
        records = records.subspan(count * bytes);
    }
}

}  // namespace chessrl
