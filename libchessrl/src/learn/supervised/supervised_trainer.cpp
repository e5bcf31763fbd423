#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/network_settings.hpp>
#include <chessrl/learn/supervised/supervised_trainer.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

struct SupervisedStream {
    enum : std::uint8_t { initial_weights, shuffle };
};

constexpr float statistics_momentum = 0.1F;
/// Positions that the averaged weights' statistics are measured on.
constexpr std::uint64_t calibration_positions = 1024;
constexpr const char* best_loss_key = "state.best_loss";
/// In a checkpoint, the key at which the games were split. Revision 1 has none.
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
            /*revision=*/2};
}

std::unique_ptr<Network> first_supervised_network(const GameEncodings& game, const SupervisedSettings& settings,
                                                  const Model* init, Backend& backend) {
    const NetworkDesign design{
        settings.network, {settings.channels}, settings.blocks, view_of_setting(settings.view), settings.relations};
    auto network =
        starting_network(game, design, init, Random(settings.seed, {SupervisedStream::initial_weights}), backend);
    check_network_settings(settings, *network, init != nullptr, {"network", "blocks", "channels", "view", "relations"});
    return network;
}

/// Sets `mean` to the average of the buffers that the readers hold next.
void read_mean(std::span<ByteReader> readers, Buffer& mean) {
    if (readers.empty()) return;
    const float share = 1 / static_cast<float>(readers.size());
    Buffer part = mean;
    mean.zero();
    for (ByteReader& reader : readers) {
        read_buffer(reader, part);
        mean.blend(1, part, share);
    }
}

/// Adds up the results' tallies, and returns readers of what follows them.
std::vector<ByteReader> read_tallies(std::span<const Bytes> results, Tally& total) {
    std::vector<ByteReader> readers;
    for (const Bytes& result : results) {
        if (!result.empty()) total.add(read_tally(readers.emplace_back(result)));
    }
    return readers;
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
      game_(game),
      data_(std::move(data)),
      network_(first_supervised_network(game, settings_, init, backend)),
      state_{{network_->parameters(), {.weight_decay = static_cast<float>(settings.weight_decay)}},
             network_->statistics()},
      unseen_below_(std::min(unseen_below(init), data_.least_training_key())),
      reports_validation_(data_.validates_only_below(unseen_below_)),
      has_init_(init != nullptr),
      gradients_(network_->parameters().zeros()) {
    if (!network_->has_policy() && data_.counts(DataSet::training).results == 0)
        fail("the network {} learns only from results, and none of the games has one", network_->architecture());
}

std::optional<std::uint64_t> SupervisedTrainer::last_step() const {
    if (settings_.epochs == 0) return std::nullopt;
    return (settings_.epochs * data_.counts(DataSet::training).positions + settings_.batch - 1) / settings_.batch;
}

std::span<const Bytes> SupervisedTrainer::run_over(StepContext& context, const Range& range, const Pass& pass) {
    if (std::ssize(workers_) < context.workers()) workers_.resize(context.workers());
    if (!workers_[0]) workers_[0] = std::make_unique<Worker>(*network_);
    const std::uint64_t positions = data_.counts(range.part).positions;
    const std::uint64_t size = range.last - range.first;
    const std::size_t chunks = (size + settings_.chunk - 1) / settings_.chunk;
    const auto chunk = [&](std::size_t index, int thread, ByteWriter& result) -> const Buffer* {
        if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(*network_);
        Worker& worker = *workers_[thread];
        worker.examples.clear();
        for (std::uint64_t place = range.first + size * index / chunks;
             place < range.first + size * (index + 1) / chunks; ++place) {
            const Permutation order(positions,
                                    Random(settings_.seed, {SupervisedStream::shuffle, range.part, place / positions}));
            add_example(range.part, order(place % positions), worker.examples, worker.scratch);
        }
        if (worker.examples.rewards.empty()) return nullptr;
        run_piece(context, pass, index, worker, result);
        return &worker.gradients;
    };
    if (pass.mean_gradient == nullptr) return context.run_chunks(chunks, chunk);
    return context.sum_chunks(chunks, chunk, 1 / static_cast<float>(size), *pass.mean_gradient);
}

void SupervisedTrainer::run_piece(StepContext& context, const Pass& pass, std::size_t index, Worker& worker,
                                  ByteWriter& result) const {
    const bool trains = pass.mean_gradient != nullptr;
    const ProfileZone zone(trains ? "supervised: gradient" : "supervised: validation");
    // On a GPU the threads take turns, so they can share one graph, which takes most of the card's memory.
    GradGraph& graph = (network_->backend().on_host() ? worker : *workers_[0]).graph;
    const std::scoped_lock turn(graph.backend());
    if (trains) worker.gradients.zero();
    graph.stop_on(context.stop_flag());
    graph.reset(pass.weights, trains ? &worker.gradients : nullptr);
    Buffer* moments = pass.measures_moments ? &worker.moments : nullptr;
    const SupervisedLosses losses = supervised_losses(graph, pass.network, worker.examples, moments);
    write_tally(context, index, worker.examples, losses, moments, result);
    if (!trains) return;
    const auto value_weight = static_cast<float>(settings_.value_weight);
    graph.backward(losses.policy ? combine(1, *losses.policy, value_weight, losses.value)
                                 : value_weight * losses.value);
}

void SupervisedTrainer::update(State& state, std::span<ByteReader> chunks) {
    if (chunks.empty()) return;
    const ProfileZone zone("supervised: update");
    Trainable& trainable = state.trainable;
    trainable.adam.step(trainable.weights, gradients_, rate());
    if (settings_.averaging > 0) trainable.update_average(trainable.adam.steps, settings_.averaging);

    Buffer moments = state.statistics.zeros();
    read_mean(chunks, moments);
    // The first steps weigh more, so that the statistics soon forget their start.
    const float share = std::max(statistics_momentum, 1 / static_cast<float>(trainable.adam.steps));
    state.statistics.values().blend(1 - share, moments, share);

    // A GPU would have to stop for the answer, so there the weights are checked when they become a model.
    if (!network_->backend().on_host()) return;
    check_divergence(progress().steps + 1, [&] {
        trainable.check_finite();
        network_->check_playable(saved_weights(state));
    });
}

Model SupervisedTrainer::model_of(const Parameters& weights, const Parameters& statistics) const {
    if (!network_->backend().on_host()) check_divergence(progress().steps, [&] { network_->check_playable(weights); });
    Model model = network_->model(weights, statistics);
    model.file.metadata[unseen_key] = std::to_string(unseen_below_);
    return model;
}

Model SupervisedTrainer::candidate(StepContext& context, const State& state) {
    Parameters statistics = state.statistics;
    if (settings_.averaging > 0 && statistics.count() > 0) {
        // An average of weights has moments of its own, which the running ones only approach.
        const Pass measure{*network_, state.trainable.average, /*measures_moments=*/true};
        Tally unused;
        const std::uint64_t positions = std::min(calibration_positions, data_.counts(DataSet::training).positions);
        auto readers = read_tallies(run_over(context, {DataSet::training, 0, positions}, measure), unused);
        read_mean(readers, statistics.values());
    }
    return model_of(saved_weights(state), statistics);
}

Tally SupervisedTrainer::validate(StepContext& context, const Model& model) {
    const auto player = load_network_for_play(game_, model, gradients_.backend());
    const Pass measure{*player, player->parameters()};
    const auto positions =
        std::min<std::uint64_t>(settings_.validation_positions, data_.counts(DataSet::validation).positions);
    Tally total;
    read_tallies(run_over(context, {DataSet::validation, 0, positions}, measure), total);
    return total;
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
    const bool is_early = has_init_ && std::cmp_less(steps, settings_.validate_every) && std::has_single_bit(steps);
    return is_early || steps % settings_.validate_every == 0 || epochs_after(steps) > epochs_after(steps - 1);
}

float SupervisedTrainer::rate() const {
    const double warm = linear_schedule(0, settings_.lr, settings_.warmup, static_cast<double>(progress().steps + 1));
    return power_schedule(warm, settings_.schedule_scale, -settings_.lr_decay,
                          static_cast<double>(progress().positions));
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
    const Model last = best_ ? candidate(context, state_) : current_model();
    std::vector<std::optional<double>> metrics = metrics_of({}, validate(context, last));
    metrics.resize(info().metrics.size());
    return metrics;
}

StepReport SupervisedTrainer::step(StepContext& context) {
    const Range range{DataSet::training, progress().positions, progress().positions + settings_.batch};
    const Pass train{*network_, state_.trainable.weights, /*measures_moments=*/true, &gradients_};
    Tally trained;
    std::vector<ByteReader> chunks = read_tallies(run_over(context, range, train), trained);

    Tally valid;
    if (validation_follows(progress().steps + 1)) {
        // A validation can be interrupted, so the learner takes the new weights only after it.
        State updated = state_;
        update(updated, chunks);
        Model model = candidate(context, updated);
        valid = validate(context, model);
        if (has_init_ && progress().steps == 0) {
            Model start = current_model();
            const Tally of_start = validate(context, start);
            keep_if_best(std::move(start), of_start);
        }
        state_ = std::move(updated);
        keep_if_best(std::move(model), valid);
    } else {
        update(state_, chunks);
    }

    const DataSet::Counts& counts = data_.counts(DataSet::training);
    const double epoch = static_cast<double>(range.last) / static_cast<double>(counts.positions);
    StepReport report{static_cast<std::uint64_t>(epoch * static_cast<double>(counts.games)) - progress().games,
                      range.last - range.first};
    report.metrics = metrics_of(trained, valid);
    report.metrics.insert(report.metrics.end(), {rate(), epoch});
    return report;
}

Model SupervisedTrainer::current_model() const {
    return best_ ? *best_ : model_of(saved_weights(state_), state_.statistics);
}

void SupervisedTrainer::save(TensorFile& state) const {
    state_.trainable.save(state);
    if (data_.least_training_key() > 0) state.metadata[split_key] = std::to_string(data_.least_training_key());
    state.add<float>("state.statistics", {state_.statistics.values().size()}, state_.statistics.values().to_host());
    if (best_) state.add<float>(best_loss_key, {1}, std::array{best_loss_});
}

void SupervisedTrainer::load(const Model& checkpoint) {
    unseen_below_ = unseen_below(&checkpoint);
    has_init_ = !recipe_of(checkpoint).init_sha256.empty();
    if (checkpoint.file.metadata.contains(split_key)) {
        data_.split_at(checkpoint.file.count(split_key));
        reports_validation_ = data_.validates_only_below(unseen_below_);
    } else {
        data_.split_by_seed(settings_.seed);
        reports_validation_ = !has_init_;
    }
    // The settings do not describe every network: it may be an init model's, or from before a setting was added.
    network_ = load_network(game_, checkpoint, gradients_.backend());
    state_ = {{network_->parameters(), state_.trainable.adam.options}, network_->statistics()};
    gradients_ = network_->parameters().zeros();
    workers_.clear();
    state_.trainable.load(checkpoint.file);
    state_.statistics.values().upload(
        checkpoint.file.get<float>("state.statistics", {state_.statistics.values().size()}));
    best_.reset();
    if (!checkpoint.file.tensors.contains(best_loss_key)) return;
    best_loss_ = checkpoint.file.get<float>(best_loss_key, {1})[0];
    Model best = current_model();
    for (auto& [name, tensor] : best.file.tensors) tensor = checkpoint.file.at(name);
    best_ = std::move(best);
}

}  // namespace chessrl
