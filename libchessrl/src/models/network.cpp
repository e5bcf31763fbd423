#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/evaluators/detail/evaluator.hpp>
#include <chessrl/models/network.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

Model Network::model(const Parameters& weights, const Parameters& statistics) const {
    // A search can afford to run a sparse network at each node, and a convolutional one only at a few.
    const char* search = encoding_.is_sparse() ? "alphabeta" : "selective";
    Model model = empty_model(encoding_.pieces, encoding_.name(), architecture_, has_policy() ? "policy" : search);
    model.add(statistics);
    store(weights, model);
    return model;
}

void Network::check_request(const HeadRequest& request) const {
    if (request.policy && !has_policy())
        fail("the network {} gives only values, and has no policy", quote(architecture_));
}

Heads Network::value_heads(const Var& logits, const HeadRequest& request) const {
    check_request(request);
    const Var flat = reshape(logits, {logits.size()});
    return {{}, request.value == ValueForm::logit ? flat : activate(0.5F * flat, Activation::tanh)};
}

int logit_to_score(float logit) {
    constexpr auto most = static_cast<float>(max_evaluation);
    return std::isnan(logit) ? 0 : static_cast<int>(std::lround(std::clamp(score_per_logit * logit, -most, most)));
}

float value_to_logit(float value) {
    const float inside = std::isnan(value) ? 0 : std::clamp(value, -0.9999F, 0.9999F);
    return math::log((1 + inside) / (1 - inside));
}

}  // namespace chessrl
