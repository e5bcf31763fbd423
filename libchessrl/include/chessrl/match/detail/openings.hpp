#pragma once

#include <chessrl/data/detail/books.hpp>
#include <chessrl/search/detail/yardsticks.hpp>

#include <any>
#include <mutex>
#include <unordered_set>

namespace chessrl {

/// Eight random plies after which `depth:2` finds neither side a small piece ahead.
template <Game G>
GameState<G> balanced_opening(Random random, bool shuffled = false) {
    constexpr int max_tries = 1000;
    MinimaxAgent<G> judge(2);
    GameState<G> game;
    for (int tries = 0; tries < max_tries; ++tries) {
        play_random_opening(game, 8, shuffled, random);
        auto moves = game.legal_moves();
        if (std::abs(judge.keep_best(game, moves)) < 50) break;
    }
    return game;
}

/// Lets matches that follow each other, with the same book and game, read the book only once.
class BookCache {
public:
    /// The book's different positions. Of a large book, they are a seeded sample that is enough for the first call.
    template <Game G>
    const std::vector<typename G::Position>& positions(const std::filesystem::path& path, const BookOptions& options) {
        using Positions = std::vector<typename G::Position>;
        if (!positions_.has_value()) {
            Positions book = read_openings<G>(path, options).positions;
            std::unordered_set<std::uint64_t> seen;
            std::erase_if(book, [&](const auto& position) { return !seen.insert(G::hash(position)).second; });
            positions_ = std::move(book);
        }
        return std::any_cast<const Positions&>(positions_);
    }

private:
    std::any positions_;
};

/// The starts of a match's pairs after 8, 16 and up to 56 random plies in turn, balanced or not. No two are the same
/// position, as long as the game has enough. Any thread may use it.
template <Game G>
class RandomStarts {
public:
    RandomStarts(Random random, bool shuffled) : seed_(random.next()), shuffled_(shuffled) {}

    GameState<G> of_pair(std::size_t pair) {
        constexpr std::uint64_t max_tries = 100;
        const std::scoped_lock lock(mutex_);
        // Which try is new depends on all earlier pairs, so those are settled first.
        while (tries_.size() <= pair) {
            std::uint8_t tries = 0;
            while (!seen_.insert(G::hash(play(tries_.size(), tries).position())).second && tries < max_tries) ++tries;
            tries_.push_back(tries);
        }
        return play(pair, tries_[pair]);
    }

private:
    [[nodiscard]] GameState<G> play(std::uint64_t pair, std::uint64_t attempt) const {
        Random random(seed_, {pair, attempt});
        GameState<G> game;
        play_random_opening(game, 8 * static_cast<int>(1 + pair % 7), shuffled_, random);
        return game;
    }

    std::uint64_t seed_;
    bool shuffled_;
    std::mutex mutex_;
    std::unordered_set<std::uint64_t> seen_;
    /// For each pair, the number of the try that gave its start.
    std::vector<std::uint8_t> tries_;
};

}  // namespace chessrl
