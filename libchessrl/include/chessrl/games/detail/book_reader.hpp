#pragma once

#include <chessrl/games/detail/record_reader.hpp>

#include <atomic>

namespace chessrl {

enum class BookKind : std::uint8_t { positions, games };

/// Which of a book's openings to read, and how. A seed puts the openings in a random order, and a large book is read
/// in parts of that order. So it costs one quick pass over its text, and little memory.
struct BookOptions {
    static constexpr std::size_t usual_part = 1 << 16;
    static constexpr std::size_t max_openings = 10'000'000;

    /// Whether its positions are of Chess960, or of another game's shuffled starts.
    bool shuffled = false;
    /// Whether to take them all as such if one of them cannot be read otherwise.
    bool may_be_shuffled = false;
    /// The most openings to read.
    std::size_t most = max_openings;
    std::uint64_t seed = 0;
    /// How many openings at the start of the order to pass over. This needs the book's `size` from an earlier read.
    std::size_t skip = 0;
    std::size_t size = 0;
    /// Soon after this flag is set, reading throws `Interrupted`.
    const std::atomic<bool>* stop = nullptr;
};

template <Game G>
struct BookPart {
    /// In the order of the file.
    std::vector<typename G::Position> positions;
    /// The number of openings in the whole book, and a hash of their text.
    std::size_t size = 0;
    std::uint64_t hash = 0;
};

namespace detail {

/// Chooses the openings of one part as they go by, without knowing how many will come. Each has a random key that
/// follows from its number, and the part is those with the lowest keys.
class BookSampler {
public:
    explicit BookSampler(const BookOptions& options);

    /// Takes the next opening's text. Returns the slot in which the caller must keep it, if it is in the part so far.
    /// A new slot is the one after the last.
    std::optional<std::size_t> offer(std::string_view text);
    /// The slots in the order of the file. Throws if the book is empty.
    [[nodiscard]] std::vector<std::size_t> slots() const;
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

private:
    [[nodiscard]] std::uint64_t key_of(std::size_t number) const;

    BookOptions options_;
    std::uint64_t least_key_ = 0;
    /// Keys with their slots, as a heap with the highest key on top.
    std::vector<std::pair<std::uint64_t, std::size_t>> chosen_;
    /// The number of the opening in each slot.
    std::vector<std::size_t> numbers_;
    std::size_t size_ = 0;
    std::uint64_t hash_ = 0;
};

struct BookLine {
    std::size_t number = 0;
    std::string text;
};

/// The lines that the sampler chooses, in the order of the file.
std::vector<BookLine> sample_lines(std::istream& in, BookSampler& sampler);

/// Runs `read`, and throws with the line's number unless that gives a position to play from.
template <Game G>
typename G::Position checked_opening(std::size_t line, const auto& read) try {
    const typename G::Position position = read();
    const Outcome outcome = GameState<G>(position).outcome();
    if (outcome.over()) fail("the game is already over ({})", outcome.reason);
    return position;
} catch (const Error& error) {
    fail("line {}: {}", line, error.what());
}

template <Game G>
std::vector<typename G::Position> parse_openings(std::span<const BookLine> lines, bool shuffled) {
    std::vector<typename G::Position> positions;
    positions.reserve(lines.size());
    for (const BookLine& line : lines)
        positions.push_back(checked_opening<G>(line.number, [&] { return parse_position<G>(line.text, shuffled); }));
    return positions;
}

template <Game G>
std::vector<typename G::Position> sample_games(std::istream& in, BookSampler& sampler, bool shuffled) {
    const RecordVisitor<G> refuse{{},
                                  [](std::size_t line, const std::string& cause) { fail("line {}: {}", line, cause); }};
    std::vector<typename G::Position> kept;
    RecordScanner scanner(in);
    GameState<G> game;
    for (RawRecord record; scanner.next(record);) {
        std::string text(record.tag("FEN").value_or(""));
        for (const RawRecord::Move& move : record.moves) text.append(" ").append(move.text());
        const auto slot = sampler.offer(text);
        if (!slot) continue;
        replay_record(record, game, refuse);
        if (*slot == kept.size()) kept.push_back(game.position());
        kept[*slot] = checked_opening<G>(record.line, [&] {
            return shuffled ? parse_position<G>(G::format_position(game.position()), true) : game.position();
        });
    }
    std::vector<typename G::Position> positions;
    for (const std::size_t slot : sampler.slots()) positions.push_back(kept[slot]);
    return positions;
}

}  // namespace detail

/// Reads an opening book, or a part of it: the last position of each game of PGN or PDN, or one position a line as EPD
/// or FEN. Blank lines and lines that start with `#` are passed over. Within the part, a bad game or line, or a
/// position where the game is over, is an error that names the line.
template <Game G>
BookPart<G> read_book(std::istream& in, BookKind kind, const BookOptions& options = {}) {
    detail::BookSampler sampler(options);
    const auto read = [&] {
        if (kind == BookKind::games) return detail::sample_games<G>(in, sampler, options.shuffled);
        const std::vector<detail::BookLine> lines = detail::sample_lines(in, sampler);
        try {
            return detail::parse_openings<G>(lines, options.shuffled);
        } catch (const Error&) {
            if (!options.may_be_shuffled) throw;
            return detail::parse_openings<G>(lines, true);
        }
    };
    return {read(), sampler.size(), sampler.hash()};
}

}  // namespace chessrl
