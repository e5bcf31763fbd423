#pragma once

#include <chessrl/core/bytes.hpp>
#include <chessrl/search/mcts_self_play.hpp>

#include <deque>

namespace chessrl {

/// A game as part of a chunk's result or of a checkpoint.
void write_searched_game(ByteWriter& out, const SearchedGame& game);
SearchedGame read_searched_game(ByteReader& in);

/// TD(lambda) targets for each turn's mover: the search's values at and after the turn, ending in the game's result. A
/// game without a result ends in its last value.
std::vector<float> value_targets(const SearchedGame& game, double lambda);

/// The newest finished games of a run, from which positions are drawn evenly.
class GameReplay {
public:
    /// The bytes of the position before each of a game's turns.
    using PositionsOf = std::function<Bytes(const SearchedGame&)>;

    struct Sample {
        const std::byte* position;
        /// In proportion to the improved policy. Empty after a cheap search.
        std::span<const std::uint8_t> policy;
        float value;
    };

    /// Keeps whole games with about the newest `share` of all positions, and about `limit` at most.
    GameReplay(double share, std::uint64_t limit) : share_(share), limit_(limit) {}

    void add(const SearchedGame& game, std::span<const float> targets, Bytes positions);

    /// The number of positions ever added, and the number kept.
    [[nodiscard]] std::uint64_t total() const { return total_; }
    [[nodiscard]] std::uint64_t size() const { return firsts_.empty() ? 0 : total_ - firsts_.front(); }
    /// There must be some.
    [[nodiscard]] Sample draw(Random& random) const;

    /// A checkpoint holds the moves and not the positions, so it does not depend on how a game lays those out.
    void save(TensorFile& state) const;
    void load(const TensorFile& state, const PositionsOf& positions_of);

private:
    struct Entry {
        /// Each turn's value is its target, and the policies are in `policies`.
        SearchedGame game;
        std::vector<std::uint8_t> policies;
        std::vector<std::uint32_t> policy_starts{};
        Bytes positions{};
    };

    void append(Entry entry);

    double share_;
    std::uint64_t limit_;
    std::uint64_t total_ = 0;
    std::deque<Entry> entries_;
    /// The number of each entry's first position.
    std::deque<std::uint64_t> firsts_;
};

}  // namespace chessrl
