#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/learn/supervised/detail/data_set.hpp>
#include <chessrl/learn/trainer.hpp>

namespace chessrl {

/// Samples in the encoding of the network that learns from them. `clear` keeps the memory.
struct Examples {
    InputBatch inputs;
    /// For a network with a policy, the index of each move that was played, among all the moves of `inputs`.
    std::vector<std::uint32_t> played;
    /// The mover's reward, and 1 where the game has a result or else 0.
    std::vector<float> rewards;
    std::vector<float> known;

    void clear();

    /// As in `td`, a network without a policy learns only from quiet positions, and so it skips some samples.
    template <Game G>
    void add(const Network& network, const Sample<G>& sample) {
        typename G::MoveList moves;
        if (network.has_policy()) {
            G::legal_moves(sample.position, moves);
            played.push_back(inputs.offsets.back() +
                             static_cast<std::uint32_t>(std::ranges::find(moves, sample.move) - moves.begin()));
        } else if (sample.result == Result::unfinished || !Tactics<G>::is_quiet(sample.position, sample.move)) {
            return;
        }
        network.encoding().add<G>(sample.position, moves, inputs);
        rewards.push_back(static_cast<float>(reward(sample.result, G::side_to_move(sample.position))));
        known.push_back(sample.result != Result::unfinished ? 1 : 0);
    }
};

/// Sums over examples.
struct Tally {
    /// Those with a move, and how often it was the likeliest or among the likeliest three.
    std::uint64_t moves = 0;
    std::uint64_t top1 = 0;
    std::uint64_t top3 = 0;
    double policy_loss = 0;
    /// Those with a result.
    std::uint64_t results = 0;
    double value_loss = 0;
    /// Of the distance between the value and the reward.
    double value_error = 0;

    void add(const Tally& other);
};

/// The sums of the losses over some examples. With a policy, they are the cross-entropy of the move and the squared
/// error of the value. Without one, there is only the cross-entropy of the result, with a draw as a half.
struct SupervisedLosses {
    std::optional<Var> policy;
    Var value;
    /// For each example, the value less the reward, or 0 if the game has no result.
    Var errors;
    /// With a policy, the played move's place among the legal ones, from 1. A tie counts against it.
    std::optional<Var> places;
};

/// Runs on the parameters that `graph` was reset to, and reads nothing from the device. There must be some examples.
/// `moments` is as in `HeadRequest`.
SupervisedLosses supervised_losses(GradGraph& graph, const Network& network, const Examples& examples, Buffer* moments);

/// Minimises the policy's loss plus `value_weight` times the value's, and reports what a tally needs.
void minimise_supervised_loss(Shard& shard, const Examples& examples, float value_weight);
/// The sums over such shards.
Tally tally_of(BatchResult result);

}  // namespace chessrl
