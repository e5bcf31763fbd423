#pragma once

#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/models/evaluators/detail/evaluator.hpp>

namespace chessrl {

/// The sums of a network's `incremental_layer` in floats, from both sides' views, for each ply of a line.
class FirstLayerStack {
public:
    /// The network must be on the CPU, and outlive this.
    explicit FirstLayerStack(const Network& network);

    /// Starts a line from the empty board.
    void reset();
    /// Starts the next ply from the sums of this one.
    void push();
    void pop() { --ply_; }
    /// Adds a piece, given by its feature in White's view, or with a `sign` of -1 removes it.
    void add(std::size_t feature, float sign);
    /// Sets `InputBatch::first_sums` for a batch of this one position.
    void write(Color mover, InputBatch& batch) const;

private:
    const Network* network_;
    std::size_t width_;
    std::vector<float> sums_;
    std::size_t ply_ = 0;
};

/// The evaluator of any network, in floats. If the first layer is sparse, each move updates its sums, and only the
/// later layers are run for a position.
template <Game G>
class NetworkEvaluator {
public:
    explicit NetworkEvaluator(std::shared_ptr<const Network> network)
        : network_(std::move(network)), inference_(std::make_unique<Inference>()) {
        if (network_->incremental_layer() != nullptr) stack_.emplace(*network_);
    }

    [[gnu::noinline]] void reset(const typename G::Position& position) {
        if (!stack_) return;
        stack_->reset();
        G::for_each_piece(position, adder(*stack_, 1));
    }

    [[gnu::noinline]] void push(const typename G::Position& position, typename G::Move move) {
        if (!stack_) return;
        stack_->push();
        G::for_each_change(position, move, adder(*stack_, -1), adder(*stack_, 1));
    }

    void pop() {
        if (stack_) stack_->pop();
    }

    [[gnu::noinline]] int evaluate(const typename G::Position& position) {
        batch_.clear();
        network_->encoding().template add<G>(position, {}, batch_);
        if (stack_) stack_->write(G::side_to_move(position), batch_);
        return logit_to_score(inference_->logits(*network_, network_->parameters(), batch_)[0]);
    }

private:
    static auto adder(FirstLayerStack& stack, float sign) {
        return [&stack, sign](Placed piece) { stack.add(PieceSquares::feature<G>(white, piece), sign); };
    }

    std::shared_ptr<const Network> network_;
    std::unique_ptr<Inference> inference_;
    std::optional<FirstLayerStack> stack_;
    InputBatch batch_;
};

}  // namespace chessrl
