#include <chessrl/games/detail/book_reader.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace chessrl::detail {
namespace {

/// It only tells one book from another, and is several times as quick as a cryptographic hash.
std::uint64_t hash_of_opening(std::string_view text) {
    std::uint64_t hash = text.size();
    std::uint64_t word = 0;
    for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        hash = std::rotl(hash, 1) ^ mix64(word);
    }
    for (const char c : text) word = word << 8 | static_cast<unsigned char>(c);
    return hash + word;
}

}  // namespace

BookSampler::BookSampler(const BookOptions& options) : options_(options) {
    if (options.most == 0 || (options.skip > 0 && options.skip >= options.size)) fail("that part of the book is empty");
    if (options.skip == 0) return;
    std::vector<std::uint64_t> keys(options.size);
    for (std::size_t number = 0; number < keys.size(); ++number) keys[number] = key_of(number);
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(options.skip));
    least_key_ = keys[options.skip];
}

/// No two openings have the same key, since `mix64` is a bijection.
std::uint64_t BookSampler::key_of(std::size_t number) const { return mix64(mix64(number) ^ mix64(~options_.seed)); }

std::optional<std::size_t> BookSampler::offer(std::string_view text) {
    if (options_.stop != nullptr && *options_.stop) throw Interrupted{};
    if (size_ == BookOptions::max_openings) fail("there are more than {} positions", BookOptions::max_openings);
    hash_ = mix64(hash_ + hash_of_opening(text));
    const std::size_t number = size_++;
    const std::uint64_t key = key_of(number);
    const bool is_full = chosen_.size() == options_.most;
    if (key < least_key_ || (is_full && key > chosen_.front().first)) return std::nullopt;

    if (is_full) {
        std::ranges::pop_heap(chosen_);
    } else {
        chosen_.emplace_back(0, numbers_.size());
        numbers_.emplace_back();
    }
    const std::size_t slot = chosen_.back().second;
    chosen_.back().first = key;
    numbers_[slot] = number;
    std::ranges::push_heap(chosen_);
    return slot;
}

std::vector<std::size_t> BookSampler::slots() const {
    if (size_ == 0) fail("the file holds no position");
    std::vector<std::size_t> slots(numbers_.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::sort(slots, {}, [&](std::size_t slot) { return numbers_[slot]; });
    return slots;
}

std::vector<BookLine> sample_lines(std::istream& in, BookSampler& sampler) {
    constexpr std::size_t max_line = 1 << 16;
    std::vector<BookLine> kept;
    LineReader reader(in, max_line);
    for (std::string line; reader.next(line);) {
        // Only a line's start says whether it is blank or a comment, so the rest can wait until the line is chosen.
        std::string_view text = trim(line);
        if (!text.empty() && static_cast<unsigned char>(text[0]) >= 0x80) text = trim(line = plain_typography(line));
        if (text.empty() || text.starts_with('#')) continue;
        const auto slot = sampler.offer(text);
        if (!slot) continue;
        if (*slot == kept.size()) kept.emplace_back();
        kept[*slot].number = reader.number();
        kept[*slot].text = text;
    }
    std::vector<BookLine> lines;
    for (const std::size_t slot : sampler.slots())
        lines.push_back({kept[slot].number, std::string(trim(plain_typography(kept[slot].text)))});
    return lines;
}

}  // namespace chessrl::detail
