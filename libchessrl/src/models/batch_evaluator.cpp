#include <chessrl/core/math.hpp>
#include <chessrl/models/batch_evaluator.hpp>
#include <chessrl/models/predictor.hpp>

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
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(predictor));
    }

private:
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

BatchEvaluator::BatchEvaluator(const Model& model) {
    with_game(model.game, [&]<class G>(G) {
        values_ = [pool = std::make_shared<PredictorPool<G>>(model)](
                      const AnyPositions& positions, std::span<float> out, const std::function<void()>& between) {
            pool->values(positions.of<G>(), out, between);
        };
        if (!has_policy(model)) return;
        policy_ = [make = model_predictors<G>(model)](const AnyGame& game) -> std::vector<float> {
            const auto moves = game.as<G>().legal_moves();
            if (moves.empty()) return {};
            const auto predictor = make();
            predictor->add(game.as<G>().position(), moves);
            const std::span<const float> probabilities = predictor->run().probabilities(0);
            return {probabilities.begin(), probabilities.end()};
        };
    });
}

std::vector<float> BatchEvaluator::policy(const AnyGame& game) const {
    if (!policy_) fail("the model gives only values, and has no policy");
    return policy_(game);
}

}  // namespace chessrl
