#pragma once

#include <chessrl/games/detail/record.hpp>
#include <chessrl/learn/alphazero/detail/alphazero_trainer.hpp>

namespace chessrl {

/// Learns a policy and a value from the rules alone, by self-play with a Monte Carlo tree search. See
/// docs/alphazero.md.
template <Game G>
class AlphaZeroLearner final : public AlphaZeroTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit AlphaZeroLearner(const AlphaZeroSettings& settings = {}, const Model* init = nullptr,
                              Backend& backend = cpu_backend())
        : AlphaZeroTrainer(GameEncodings::of<G>(), G::record_extension, settings, init, backend) {
        check_shuffled_starts<G>(settings.chess960);
    }

private:
    using Position = typename G::Position;

    SelfPlayTotals play(const std::shared_ptr<const Network>& network, std::span<SearchedGame> games,
                        std::uint64_t moves, const OnFinished& on_finished,
                        const std::atomic<bool>* stop) const override {
        NetworkPredictor<G> predictor(network);
        const auto on_game = [&](const SearchedGame& searched, const GameState<G>& game) {
            on_finished(searched, [&] {
                const Outcome outcome = game.outcome().over() ? game.outcome() : Outcome{Result::unfinished, "cutoff"};
                return format_record(game, {"alphazero self-play", std::to_string(progress().steps + 1), "alphazero",
                                            "alphazero", outcome});
            });
        };
        return MctsSelfPlay<G>(self_play_options()).play(predictor, games, moves, on_game, stop);
    }

    [[nodiscard]] Bytes positions_of(const SearchedGame& searched) const override {
        Bytes positions;
        positions.reserve(searched.turns.size() * sizeof(Position));
        replay_searched_game<G>(
            searched, self_play_options(),
            [&](const GameState<G>& game, const SearchedGame::Turn&) { ByteWriter(positions).write(game.position()); });
        return positions;
    }

    void pack(const Bytes& positions, Bytes& boards) const override {
        Position position = G::start();
        for (std::size_t place = 0; place < positions.size(); place += sizeof position) {
            std::memcpy(&position, &positions[place], sizeof position);
            PieceSquares::pack<G>(position, ByteWriter(boards).extend(PieceSquares::of<G>().packed_size()));
        }
    }

    void add_sample(const GameReplay::Sample& sample, std::size_t symmetry, const Encoding& encoding,
                    InputBatch& batch) const override {
        static const Position start = G::start();
        Position position = start;
        std::memcpy(&position, sample.position, sizeof position);
        isa::run([&] {
            typename G::MoveList moves;
            if (!sample.policy.empty()) G::legal_moves(position, moves);
            encoding.add<G>(position, moves, batch, has_images(position) ? symmetry : 0);
        });
    }
};

#define CHESSRL_DECLARE(G) extern template class AlphaZeroLearner<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
