#pragma once

#include <chessrl/learn/supervised/data_set.hpp>
#include <chessrl/models/encodings/dense_encoding.hpp>

namespace chessrl {

struct BatchOptions {
    static constexpr std::size_t max_size = 1 << 16;
    static constexpr std::size_t max_shuffle = 10'000'000;

    /// Empty for the one that the files are about.
    std::string game{};
    std::string encoding = "planes";
    std::size_t size = 256;
    /// Positions are drawn at random from a pool of this many. With 0 they come in order.
    std::size_t shuffle = 0;
    std::uint64_t seed = 1;
    /// If above 0, both players need at least this rating.
    int min_rating = 0;
};

namespace detail {
template <Game G>
struct SamplePool {
    GameState<G> game;
    /// Those from `first` on are still to come.
    std::vector<Sample<G>> samples;
    std::size_t first = 0;
};
}  // namespace detail

/// One pass over recorded games in bounded memory, as batches for a network outside the library.
class BatchReader {
public:
    struct Batch {
        AnyPositions positions;
        /// The moves that were played: from * squares + to, as the encoding's viewer sees the squares.
        std::vector<std::int64_t> actions{};
        /// The mover's reward, and 1 where the game has a result or else 0.
        std::vector<float> rewards{};
        std::vector<std::uint8_t> known{};
    };

    BatchReader(RecordFiles files, const BatchOptions& options = {});

    /// Valid until the next call. Only the last is short, and after it they are empty.
    const Batch& next();
    [[nodiscard]] const DenseEncoding& encoding() const { return encoding_; }
    [[nodiscard]] std::size_t action_count() const;
    /// Fills [positions, action_count] with 1 for each legal action in the last batch.
    void legal_masks(std::span<std::uint8_t> out) const;

private:
    template <Game G>
    void refill(detail::SamplePool<G>& pool);
    template <Game G>
    void draw(detail::SamplePool<G>& pool);
    template <Game G>
    [[nodiscard]] int action(const typename G::Position& position, typename G::Move move) const;

    RecordFiles files_;
    BatchOptions options_;
    std::string game_;
    DenseEncoding encoding_;
    Random random_;
    PerGame<detail::SamplePool> pool_;
    Batch batch_;
};

}  // namespace chessrl
