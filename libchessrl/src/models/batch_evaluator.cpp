#include <chessrl/core/detail/math.hpp>
#include <chessrl/models/detail/batch_evaluator.hpp>
#include <chessrl/models/detail/predictor.hpp>

#include <mutex>

namespace chessrl {
namespace {

/// Lends predictors to threads. One that has been used before has its memory already.
template <Game G>
class PredictorPool {
public:
    explicit PredictorPool(const Model& model)
        : make_(model_predictors<G>(model)), pass_(model.encoding.find("planes") != std::string::npos ? 32 : 256) {}

    void values(std::span<const typename G::Position> positions, std::span<float> out,
                const std::function<void()>& between) {
        if (out.size() != positions.size())
            fail("{} positions need as many values, not {}", positions.size(), out.size());
        std::unique_ptr<Predictor<G>> predictor = borrow();
        for (std::size_t first = 0; first < positions.size(); first += pass_) {
            if (first > 0 && between) between();
            const auto logits = predictor->logits(positions.subspan(first, std::min(pass_, positions.size() - first)));
            for (std::size_t i = 0; i < logits.size(); ++i) out[first + i] = math::tanh(logits[i] / 2);
        }
        give_back(std::move(predictor));
    }

    std::vector<std::vector<float>> policies(std::span<const typename G::Position> positions,
                                             const std::function<void()>& between) {
        std::vector<std::vector<float>> found;
        std::unique_ptr<Predictor<G>> predictor = borrow();
        while (found.size() < positions.size()) {
            if (!found.empty() && between) between();
            const std::size_t count = std::min(pass_, positions.size() - found.size());
            for (const auto& position : positions.subspan(found.size(), count)) {
                typename G::MoveList moves;
                G::legal_moves(position, moves);
                predictor->add(position, moves);
            }
            const Predictions& answers = predictor->run();
            for (std::size_t i = 0; i < count; ++i)
                found.emplace_back(answers.probabilities(i).begin(), answers.probabilities(i).end());
        }
        give_back(std::move(predictor));
        return found;
    }

private:
    void give_back(std::unique_ptr<Predictor<G>> predictor) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(predictor));
    }
    std::unique_ptr<Predictor<G>> borrow() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) return make_();
        std::unique_ptr<Predictor<G>> predictor = std::move(idle_.back());
        idle_.pop_back();
        return predictor;
    }

    std::function<std::unique_ptr<Predictor<G>>()> make_;
    /// Positions in a pass: few enough that its activations stay in the cache.
    std::size_t pass_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Predictor<G>>> idle_;
};

}  // namespace

BatchEvaluator::BatchEvaluator(const Model& model) : network_(load_network_for_play(GameEncodings::of(model), model)) {
    if (!is_built_in_game(model.game)) {
        values_ = [game = model.game](auto&&...) {
            fail("this program lacks the rules of {}; give it the pieces", game);
        };
        return;
    }
    with_built_in_game(model.game, [&]<class G>(G) {
        const auto pool = std::make_shared<PredictorPool<G>>(model);
        values_ = [pool](const AnyPositions& positions, std::span<float> out, const std::function<void()>& between) {
            pool->values(positions.of<G>(), out, between);
        };
        if (!has_policy(model)) return;
        policies_ = [pool](const AnyPositions& positions, const std::function<void()>& between) {
            return pool->policies(positions.of<G>(), between);
        };
    });
}

std::vector<float> BatchEvaluator::values_of_pieces(std::span<const Board> boards) const {
    constexpr std::size_t boards_in_a_pass = 64;
    thread_local GradGraph graph(cpu_backend());
    thread_local InputBatch batch;
    std::vector<float> values(boards.size());
    for (std::size_t first = 0; first < boards.size(); first += boards_in_a_pass) {
        batch.clear();
        for (const Board& board : boards.subspan(first, std::min(boards_in_a_pass, boards.size() - first)))
            network_->encoding().add_board(board.pieces, board.mover, batch);
        graph.reset(network_->parameters());
        const Var of_pass = network_->forward(graph, batch, {.value = ValueForm::reward}).value;
        graph.read(of_pass, std::span(values).subspan(first, of_pass.size()));
    }
    return values;
}

std::vector<float> BatchEvaluator::policy(const AnyGame& game) const {
    AnyPositions one(game->name());
    one.add(game);
    return policies(one)[0];
}

std::vector<std::vector<float>> BatchEvaluator::policies(const AnyPositions& positions,
                                                         const std::function<void()>& between) const {
    if (!policies_) fail("the model gives only values, and has no policy");
    return policies_(positions, between);
}

}  // namespace chessrl
