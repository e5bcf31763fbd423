#pragma once

#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/data/input.hpp>
#include <chessrl/games/detail/book_reader.hpp>

#include <mutex>

namespace chessrl {

/// Whether an opening book holds games and not positions: by its name, or else by how it starts. `in` comes from
/// `open_input`.
bool is_book_of_games(const std::filesystem::path& path, std::istream& in);

/// `read_book` on a plain or compressed file of either kind.
template <Game G>
BookPart<G> read_openings(const std::filesystem::path& path, const BookOptions& options = {}) {
    return in_context("openings " + quote(path.string()), [&] {
        const auto in = open_input(path);
        return read_book<G>(*in, is_book_of_games(path, *in) ? BookKind::games : BookKind::positions, options);
    });
}

/// All the openings of a book in a seeded order, for work that may need any number of them. It holds a large book in
/// parts, and reads the file again for each. Any thread may use it.
template <Game G>
class Book {
public:
    /// The fingerprint of a book in parts holds this text.
    static constexpr std::string_view mark_of_parts = " read in parts, ";

    /// An empty path gives an empty book. The options' `most` is the size of a part.
    Book(std::filesystem::path path, Random order, const BookOptions& options)
        : path_(std::move(path)), order_(order), options_(options) {
        if (path_.empty()) return;
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(path_, ignored)) options_.most = BookOptions::max_openings;  // a pipe
        options_.seed = order.next();
        BookPart<G> first = read_openings<G>(path_, options_);
        options_.size = first.size;
        hash_ = first.hash;
        fingerprint_ =
            is_in_parts() ? fmt::format("{}{}{:016x}", size(), mark_of_parts, hash_) : sha256_of(first.positions);
        keep(0, std::move(first.positions));
    }

    [[nodiscard]] std::size_t size() const { return options_.size; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] bool is_in_parts() const { return size() > options_.most; }
    /// Text that tells this book from others, for a checkpoint.
    [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

    /// After the last opening, the order starts again.
    [[nodiscard]] typename G::Position operator[](std::uint64_t number) const {
        number %= size();
        const std::size_t skip = number - number % options_.most;
        const std::scoped_lock lock(*mutex_);
        for (const Part& part : parts_) {
            if (part.skip == skip) return part.positions[number - skip];
        }
        BookOptions options = options_;
        options.skip = skip;
        BookPart<G> part = read_openings<G>(path_, options);
        if (part.hash != hash_) fail("the openings {} have changed since they were first read", quote(path_.string()));
        keep(skip, std::move(part.positions));
        return parts_.back().positions[number - skip];
    }

private:
    struct Part {
        std::size_t skip;
        std::vector<typename G::Position> positions;
    };

    static std::string sha256_of(std::span<const typename G::Position> positions) {
        Sha256 hash;
        for (const auto& position : positions) hash.add(G::format_position(position));
        return hash.finish();
    }

    void keep(std::size_t skip, std::vector<typename G::Position> positions) const {
        // Threads are at slightly different places in the order, so the part before this one stays too.
        if (parts_.size() == 2) parts_.erase(parts_.begin());
        Random(order_).shuffle(std::span(positions));
        parts_.push_back({skip, std::move(positions)});
    }

    std::filesystem::path path_;
    Random order_;
    BookOptions options_;
    std::uint64_t hash_ = 0;
    std::string fingerprint_ = "none";
    std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
    mutable std::vector<Part> parts_;
};

}  // namespace chessrl
