#include <chessrl/core/text.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/verify.hpp>

namespace chessrl {

Verification verify(const Model& model, const VerifyOptions& options) {
    const Recipe recipe = recipe_of(model);
    if (recipe.init_sha256 != (options.init != nullptr ? sha256(*options.init) : "")) {
        if (recipe.init_sha256.empty()) fail("the model started from random weights, so --init does not apply");
        fail("the model started from another, whose SHA-256 is {}; give that one as --init",
             one_line(recipe.init_sha256.substr(0, 64)));
    }
    const auto learner = make_learner(resumed_settings(config_of(model), {}), options.init, options.data);
    if (learner->info().data_sha256 != recipe.data_sha256) fail("the model learned from other games than these");

    ThreadExecutor executor(options.threads);
    StepContext context(executor);
    while (learner->progress().steps < recipe.steps && !learner->finished()) {
        learner->advance(context);
        if (options.on_step) options.on_step(learner->progress().steps, recipe.steps);
    }
    return {recipe.steps, sha256(model.without_state()), sha256(learner->model())};
}

}  // namespace chessrl
