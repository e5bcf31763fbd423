#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/supervised/detail/supervised_trainer.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

struct SupervisedStream {
    enum : std::uint8_t { initial_weights, shuffle };
};

/// Positions that the averaged weights' statistics are measured on.
constexpr std::uint64_t calibration_positions = 1024;
constexpr const char* best_loss_key = "state.best_loss";
/// In a checkpoint, the key at which the games were split. Without one, they are split as for a new run.
constexpr const char* split_key = "state.split_key";
/// In a model, the split key below which no game has been trained on.
constexpr const char* unseen_key = "unseen_below";

/// The split key below which every game is new to a model.
std::uint64_t unseen_below(const Model* model) {
    if (model == nullptr) return UINT64_MAX;
    if (model->file.metadata.contains(unseen_key)) return model->file.count(unseen_key);
    // Without the record, a model may have seen any game, unless it learned from none and started from nothing.
    const Json recipe = parse_json(model->recipe);
    return recipe.contains("data_sha256") || recipe.contains("init_sha256") ? 0 : UINT64_MAX;
}

JobInfo supervised_info(std::string_view game, std::string_view record_extension, SupervisedSettings settings,
                        const DataSet& data) {
    return {"supervised",
            std::string(game),
            std::string(record_extension),
            to_json(validated(std::move(settings)).describe()),
            {{"loss", "Training loss"},
             {"top1", "Training: the move played is the likeliest"},
             {"top3", "Training: it is among the likeliest three"},
             {"value_error", "Training: mean distance of the value from the result"},
             {"validation_loss", "Validation loss"},
             {"validation_top1", "Validation: the move played is the likeliest"},
             {"validation_top3", "Validation: it is among the likeliest three"},
             {"validation_value_error", "Validation: mean distance of the value from the result"},
             {"lr", "Learning rate"},
             {"epoch", "Passes over the positions"}},
            data.sha256(),
            /*sequential=*/false,
            /*revision=*/3};
}

std::unique_ptr<Network> first_supervised_network(const GameEncodings& game, const SupervisedSettings& settings,
                                                  const Model* init, Backend& backend) {
    const NetworkDesign design{.network = settings.network,
                               .widths = {settings.channels},
                               .blocks = settings.blocks,
                               .view = view_of_setting(settings.view),
                               .relations = settings.relations,
                               .move_units = settings.move_units};
    auto network =
        starting_network(game, design, init, Random(settings.seed, {SupervisedStream::initial_weights}), backend);
    check_network_settings(settings, *network, init != nullptr,
                           {"network", "blocks", "channels", "view", "relations", "move_units"});
    return network;
}

}  // namespace

DataOptions SupervisedTrainer::data_options(const SupervisedSettings& settings, const Model* init) {
    validated(settings);
    const MoveFilter moves{settings.min_rating, settings.max_rating, settings.player};
    moves.validate();
    return {moves, static_cast<std::uint64_t>(settings.max_games), settings.validation, unseen_below(init),
            static_cast<std::size_t>(settings.memory) << 20};
}

SupervisedTrainer::SupervisedTrainer(const GameEncodings& game, std::string_view record_extension,
                                     const SupervisedSettings& settings, DataSet data, const Model* init,
                                     Backend& backend)
    : Learner(supervised_info(game.pieces.game(), record_extension, settings, data), init),
      settings_(validated(settings)),
      data_(std::move(data)),
      trainer_(game, first_supervised_network(game, settings_, init, backend),
               {.weight_decay = settings.weight_decay, .averaging = settings.averaging}),
      unseen_below_(std::min(unseen_below(init), data_.least_training_key())),
      reports_validation_(data_.validates_only_below(unseen_below_)) {
    if (!network().has_policy() && data_.counts(DataSet::training).results == 0)
        fail("the network {} learns only from results, and none of the games has one", network().architecture());
}

std::optional<std::uint64_t> SupervisedTrainer::last_step() const {
    if (settings_.epochs == 0) return std::nullopt;
    return (settings_.epochs * data_.counts(DataSet::training).positions + settings_.batch - 1) / settings_.batch;
}

Batch SupervisedTrainer::batch_of(const Range& range, int workers) {
    if (std::ssize(workers_) < workers) workers_.resize(workers);
    const auto loss = [this, range](Shard& shard) {
        const ProfileZone zone(range.part == DataSet::training ? "supervised: gradient" : "supervised: validation");
        const std::uint64_t positions = data_.counts(range.part).positions;
        auto& [examples, scratch] = workers_[shard.worker];
        examples.clear();
        for (std::uint64_t place = range.first + shard.first; place < range.first + shard.last; ++place) {
            const Permutation order(positions,
                                    Random(settings_.seed, {SupervisedStream::shuffle, range.part, place / positions}));
            add_example(range.part, order(place % positions), examples, scratch);
        }
        minimise_supervised_loss(shard, examples, static_cast<float>(settings_.value_weight));
    };
    const std::size_t size = range.last - range.first;
    return {size, (size + settings_.chunk - 1) / settings_.chunk, loss};
}

Model SupervisedTrainer::model_of(const Trainer& trainer) const {
    if (!network().backend().on_host()) trainer.check(progress().steps);
    Model model = trainer.model();
    model.file.metadata[unseen_key] = std::to_string(unseen_below_);
    return model;
}

Trainer SupervisedTrainer::calibrated(StepContext& context, Trainer trainer) {
    const std::uint64_t positions = std::min(calibration_positions, data_.counts(DataSet::training).positions);
    trainer.calibrate(context, batch_of({DataSet::training, 0, positions}, context.workers()));
    return trainer;
}

Tally SupervisedTrainer::validate(StepContext& context, const Trainer& trainer) {
    const auto positions =
        std::min<std::uint64_t>(settings_.validation_positions, data_.counts(DataSet::validation).positions);
    return tally_of(trainer.measure(context, batch_of({DataSet::validation, 0, positions}, context.workers())));
}

void SupervisedTrainer::keep_if_best(Model model, const Tally& valid) {
    const std::optional<double> loss = loss_of(valid);
    if (!loss || (best_ && !(static_cast<float>(*loss) < best_loss_))) return;
    best_ = std::move(model);
    best_loss_ = static_cast<float>(*loss);
}

bool SupervisedTrainer::validation_follows(std::uint64_t steps) const {
    if (steps == 0 || data_.counts(DataSet::validation).positions == 0) return false;
    const auto epochs_after = [&](std::uint64_t done) {
        return done * settings_.batch / data_.counts(DataSet::training).positions;
    };
    // Until it validates better, a run from an init model has only that model to show, so it validates early and often.
    const bool is_early = has_init() && std::cmp_less(steps, settings_.validate_every) && std::has_single_bit(steps);
    return is_early || steps % settings_.validate_every == 0 || epochs_after(steps) > epochs_after(steps - 1);
}

Schedule SupervisedTrainer::schedule() const {
    return {.lr = settings_.lr,
            .decay = settings_.lr_decay,
            .scale = settings_.schedule_scale,
            .progress = static_cast<double>(progress().positions),
            .warmup = static_cast<double>(settings_.warmup),
            .earlier_updates = has_init() ? static_cast<std::uint64_t>(settings_.warmup) : 0};
}

std::optional<double> SupervisedTrainer::loss_of(const Tally& tally) const {
    return per(tally.policy_loss + settings_.value_weight * tally.value_loss, std::max(tally.moves, tally.results));
}

std::vector<std::optional<double>> SupervisedTrainer::metrics_of(const Tally& trained, const Tally& valid) const {
    std::vector<std::optional<double>> metrics;
    for (const Tally& tally : {trained, reports_validation_ ? valid : Tally{}}) {
        metrics.insert(metrics.end(), {loss_of(tally), per(tally.top1, tally.moves), per(tally.top3, tally.moves),
                                       per(tally.value_error, tally.results)});
    }
    return metrics;
}

std::vector<std::optional<double>> SupervisedTrainer::evaluate(StepContext& context) {
    const bool can_validate = reports_validation_ && data_.counts(DataSet::validation).positions > 0;
    if (!can_validate || validation_follows(progress().steps)) return {};
    // Until a validation has picked a model, the last weights are the model, and they are measured as they are saved.
    const Trainer last = best_ ? calibrated(context, trainer_) : trainer_;
    std::vector<std::optional<double>> metrics = metrics_of({}, validate(context, last));
    metrics.resize(info().metrics.size());
    return metrics;
}

StepReport SupervisedTrainer::step(StepContext& context) {
    const Range range{DataSet::training, progress().positions, progress().positions + settings_.batch};
    const float rate = trainer_.rate(schedule());
    Tally trained;
    const auto update = [&](Trainer& trainer) {
        trained = tally_of(trainer.update(context, batch_of(range, context.workers()), schedule()));
        // A GPU would have to stop for the answer, so there the weights are checked when they become a model.
        if (network().backend().on_host()) trainer.check(progress().steps + 1);
    };

    Tally valid;
    if (validation_follows(progress().steps + 1)) {
        // A validation can be interrupted, so the learner takes the new weights only after it.
        Trainer updated = trainer_;
        update(updated);
        const Trainer candidate = calibrated(context, updated);
        Model model = model_of(candidate);
        valid = validate(context, candidate);
        if (has_init() && progress().steps == 0) keep_if_best(model_of(trainer_), validate(context, trainer_));
        trainer_ = std::move(updated);
        keep_if_best(std::move(model), valid);
    } else {
        update(trainer_);
    }

    const DataSet::Counts& counts = data_.counts(DataSet::training);
    const double epoch = static_cast<double>(range.last) / static_cast<double>(counts.positions);
    StepReport report{static_cast<std::uint64_t>(epoch * static_cast<double>(counts.games)) - progress().games,
                      range.last - range.first};
    report.metrics = metrics_of(trained, valid);
    report.metrics.insert(report.metrics.end(), {rate, epoch});
    return report;
}

Model SupervisedTrainer::current_model() const { return best_ ? *best_ : model_of(trainer_); }

void SupervisedTrainer::save(TensorFile& state) const {
    trainer_.save(state);
    state.metadata[split_key] = std::to_string(data_.least_training_key());
    if (best_) state.add<float>(best_loss_key, {1}, std::array{best_loss_});
}

void SupervisedTrainer::load(const Model& checkpoint) {
    unseen_below_ = unseen_below(&checkpoint);
    if (checkpoint.file.metadata.contains(split_key)) data_.split_at(checkpoint.file.count(split_key));
    reports_validation_ = data_.validates_only_below(unseen_below_);
    trainer_.load(checkpoint);
    best_.reset();
    if (!checkpoint.file.tensors.contains(best_loss_key)) return;
    best_loss_ = checkpoint.file.get<float>(best_loss_key, {1})[0];
    Model best = current_model();
    for (auto& [name, tensor] : best.file.tensors) tensor = checkpoint.file.at(name);
    best_ = std::move(best);
}

}  // namespace chessrl
