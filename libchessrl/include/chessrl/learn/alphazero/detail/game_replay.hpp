#pragma once

#include <chessrl/core/detail/bytes.hpp>
#include <chessrl/learn/detail/replay_buffer.hpp>
#include <chessrl/search/detail/mcts_self_play.hpp>

namespace chessrl {

/// A game as part of a chunk's result or of a checkpoint.
void write_searched_game(ByteWriter& out, const SearchedGame& game);
SearchedGame read_searched_game(ByteReader& in);

/// TD(lambda) targets for each turn's mover: the search's values at and after the turn, ending in the game's result. A
/// game without a result ends in its last value.
std::vector<float> value_targets(const SearchedGame& game, double lambda);

/// A finished game, as a page of the replay buffer.
struct ReplayedGame {
    /// Each turn's value is its target, and the policies are in `policies`.
    SearchedGame game;
    std::vector<std::uint8_t> policies;
    std::vector<std::uint32_t> policy_starts{};
    Bytes positions{};
};

/// A replay buffer of the positions of whole games.
class GameReplay : public ReplayBuffer<ReplayedGame> {
public:
    /// The bytes of the position before each of a game's turns.
    using PositionsOf = std::function<Bytes(const SearchedGame&)>;

    struct Sample {
        const std::byte* position;
        /// In proportion to the improved policy. Empty after a cheap search.
        std::span<const std::uint8_t> policy;
        float value;
    };

    using ReplayBuffer::ReplayBuffer;

    void add(const SearchedGame& game, std::span<const float> targets, Bytes positions);
    [[nodiscard]] Sample at(std::uint64_t number) const;

    /// A checkpoint holds the moves and not the positions, so it does not depend on how a game lays those out.
    void save(TensorFile& state) const;
    void load(const TensorFile& state, const PositionsOf& positions_of);

private:
    void append(ReplayedGame entry);
};

}  // namespace chessrl
