#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>
#include <chessrl/learn/runs/detail/verify.hpp>
#include <chessrl/learn/self_play_step.hpp>

namespace chessrl {
namespace {

[[noreturn]] void refuse_revision(const Recipe& recipe, int revision) {
    fail(
        "the model is from revision {} of {}, and this program has revision {}, which trains differently; {} can check "
        "it",
        recipe.revision, recipe.learner, revision,
        recipe.revision < revision ? "the release that CHANGELOG.md gives for that revision" : "a later release");
}

/// A recipe gains settings and keys from release to release, and the retrained model was made from the given one's.
std::uint64_t checksum_without_recipe(const Model& model) {
    TensorFile file = model.to_file();
    upgrade(file);
    file.metadata.erase("recipe");
    return file.checksum();
}

}  // namespace

Verification verify(const Model& model, const VerifyOptions& options) {
    const Recipe recipe = recipe_of(model);
    if (model.file.metadata.contains(SelfPlayLearner::own_parts_key))
        fail("a program gave the model's run parts of its own, so only that program can repeat it");
    if (recipe.init_sha256 != (options.init != nullptr ? sha256(*options.init) : "")) {
        if (recipe.init_sha256.empty()) fail("the model started from random weights, so --init does not apply");
        fail("the model started from another, whose SHA-256 is {:.64}; give that one as --init",
             one_line(recipe.init_sha256));
    }
    const auto learner = make_learner(parse_setting_values(config_of(model)), options.init, options.data);
    const int revision = learner->info().revision;
    if (!recipe.earlier_revisions.empty()) {
        fail("revision {} of {} started the run and revision {} resumed it, so no one release can repeat it",
             recipe.earlier_revisions.front(), recipe.learner, recipe.revision);
    }
    if (recipe.revision > revision) refuse_revision(recipe, revision);
    if (learner->info().data_sha256 != recipe.data_sha256)
        fail("the model learned from other games than these, or from another teacher");

    ThreadExecutor executor(options.threads);
    StepContext context(executor);
    while (learner->progress().steps < recipe.steps && !learner->finished()) {
        learner->advance(context);
        if (options.on_step) options.on_step(learner->progress().steps, recipe.steps);
    }
    const Model given = model.without_state();
    const Model retrained = learner->model();
    const bool same = learner->progress().steps == recipe.steps &&
                      checksum_without_recipe(given) == checksum_without_recipe(retrained);
    // A new revision may change only some runs, so a model of an earlier one is refused only if it did come out
    // differently.
    if (!same && recipe.revision != revision) refuse_revision(recipe, revision);
    return {recipe.steps, sha256(given), sha256(retrained), same};
}

}  // namespace chessrl
