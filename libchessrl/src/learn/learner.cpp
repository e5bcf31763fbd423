#include <chessrl/core/sha256.hpp>
#include <chessrl/learn/learner.hpp>

#include <cmath>
#include <sstream>

#include "core/json.hpp"

namespace chessrl {
namespace {

Json read_recipe(const Model& model) {
    Json recipe = parse_json(model.recipe);
    if (!recipe.is_object() || !recipe["learner"].is_string() || !recipe["settings"].is_object() ||
        !recipe["steps"].is_number_unsigned() ||
        (recipe.contains("init_sha256") && !recipe["init_sha256"].is_string())) {
        fail("the model has no recipe");
    }
    return recipe;
}

Json make_config(Json settings, const Json& learner, const std::string& game) {
    settings["learner"] = learner;
    settings["game"] = game;
    return settings;
}

}  // namespace

std::span<const Bytes> StepContext::run_chunks(std::size_t count, const Chunk& chunk) {
    if (results_.size() < count) results_.resize(count);
    executor_->for_each(count, [&](std::size_t index, int worker) {
        if (stop_ != nullptr && *stop_) throw Interrupted{};
        results_[index].clear();
        ByteWriter writer(results_[index]);
        chunk(index, worker, writer);
    });
    return std::span(results_).first(count);
}

Learner::Learner(LearnerInfo info, const Model* init)
    : info_(std::move(info)), init_sha256_(init != nullptr ? sha256(*init) : "") {}

StepReport Learner::advance(StepContext& context) {
    StepReport report = step(context);
    if (report.metrics.size() != info_.metrics.size()) {
        fail("the learner reported {} metrics, and declared {}", report.metrics.size(), info_.metrics.size());
    }
    for (std::size_t i = 0; i < report.metrics.size(); ++i) {
        if (!std::isfinite(report.metrics[i].value_or(0))) {
            fail("{} is not finite at step {}; the last good checkpoint is kept, and a lower learning rate may help",
                 info_.metrics[i].name, progress_.steps + 1);
        }
    }
    progress_ = {progress_.steps + 1, progress_.games + report.games, progress_.positions + report.positions};
    return report;
}

Model Learner::model() const {
    Model model = current_model();
    Json recipe{{"learner", info_.name}, {"settings", parse_json(info_.settings)}, {"steps", progress_.steps}};
    if (!init_sha256_.empty()) recipe["init_sha256"] = init_sha256_;
    if (!info_.data_sha256.empty()) recipe["data_sha256"] = info_.data_sha256;
    model.recipe = recipe.dump();
    return model;
}

Model Learner::checkpoint() const {
    Model checkpoint = model();
    checkpoint.file.metadata["state.games"] = std::to_string(progress_.games);
    checkpoint.file.metadata["state.positions"] = std::to_string(progress_.positions);
    save(checkpoint.file);
    return checkpoint;
}

void Learner::restore(const Model& checkpoint) {
    const Json recipe = read_recipe(checkpoint);
    const Json stored = make_config(recipe["settings"], recipe["learner"], checkpoint.game);
    const Json wanted = parse_json(config());
    for (const char* key : {"learner", "game"}) {
        if (stored[key] != wanted[key]) fail("the run's {} is {}, not {}", key, stored[key].dump(), wanted[key].dump());
    }
    for (const auto& setting : stored.items()) {
        const Json given = wanted.value(setting.key(), Json());
        if (given != setting.value())
            fail("the run has {} = {}, not {}", one_line(setting.key()), setting.value().dump(), given.dump());
    }
    if (recipe.value("data_sha256", Json("")) != info_.data_sha256) fail("the run learned from other games than these");
    const std::string init = recipe.value("init_sha256", "");
    if (!init_sha256_.empty() && init != init_sha256_) fail("the run did not start from this init model");

    const Progress progress{recipe["steps"], checkpoint.file.count("state.games"),
                            checkpoint.file.count("state.positions")};
    load(checkpoint);
    progress_ = progress;
    init_sha256_ = init;
}

std::string Learner::config() const {
    return make_config(parse_json(info_.settings), info_.name, info_.game).dump(2) + "\n";
}

std::string sha256(const Model& model) {
    std::ostringstream bytes;
    model.write(bytes);
    return sha256(bytes.view());
}

std::string config_of(const Model& model) {
    const Json recipe = read_recipe(model);
    return make_config(recipe["settings"], recipe["learner"], model.game).dump(2) + "\n";
}

}  // namespace chessrl
