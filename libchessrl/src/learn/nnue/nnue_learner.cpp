#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/detail/nnue_shape.hpp>
#include <chessrl/learn/nnue/detail/nnue_learner.hpp>
#include <chessrl/match/detail/game_catalog.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

#include <cmath>

namespace chessrl {
namespace {

JobInfo nnue_info(std::string_view game, NnueSettings settings, std::string data_sha256) {
    return {.name = "nnue",
            .game = std::string(game),
            .record_extension = std::string(find_game(game).about().record_extension),
            .settings = to_json(settings.describe()),
            .metrics = {{"loss", "Training loss"},
                        {"validation_loss", "Validation loss"},
                        {"lr", "Learning rate"},
                        {"wdl", "The result's share of the target"},
                        {"epoch", "Passes over the positions"}},
            .data_sha256 = std::move(data_sha256),
            .revision = 2};
}

void check_schedules(const NnueSettings& settings) {
    if (settings.lr_schedule == "power" && settings.final_lr > 0)
        fail("final_lr applies only with lr_schedule linear or exponential");
    if (settings.lr_schedule != "power" && settings.final_lr == 0)
        fail("lr_schedule {} needs a final_lr above 0", settings.lr_schedule);
    if (settings.final_wdl < 0 && settings.final_wdl != -1) fail("final_wdl must be from 0 to 1, or -1 for none");
    for (const auto& [name, value] : {std::pair{"wdl", settings.wdl}, {"weight_decay", settings.weight_decay}}) {
        if (value < 0 && value != -1) fail("{} must be 0 or more, or -1 to pick it by the amount of data", name);
    }
}

/// A teacher needs no files, and gives no results and no position twice.
void refuse_settings_of_files(const NnueSettings& settings) {
    for (const char* name : {"format", "view", "skip_checks", "skip_captures", "min_ply", "max_score", "prefiltered",
                             "wdl", "final_wdl", "epochs", "validate_every", "validation_positions", "keep"}) {
        if (is_asked_for(settings, name)) fail("{} applies to files, and not to a teacher", name);
    }
}

/// AdamW settles where the decay balances the gradient, as measured against the noise of a batch. That acts as a
/// penalty on the weights, which should fall as one over the positions, while the noise falls as one over the batch's
/// root.
float weight_decay_for(const NnueSettings& settings, std::uint64_t positions) {
    if (settings.weight_decay >= 0) return static_cast<float>(settings.weight_decay);
    const double decay = 1e6 / static_cast<double>(positions) * std::sqrt(settings.batch / 16384.0);
    return static_cast<float>(std::clamp(decay, 0.01, 4.0));
}

std::unique_ptr<Network> first_nnue_network(const GameEncodings& game, NnueSettings settings, const Model* init,
                                            Backend& backend) {
    if (settings.tuple_phases < 0 && settings.form == "plain") settings.tuple_phases = 0;
    settings.tuple_phases = tuple_phases_for(settings.tuple_phases, settings.network, game.pieces, init);
    const Random random(settings.seed, {0});
    std::unique_ptr<Network> network;
    if (init == nullptr && settings.network == NnueWeights::architecture) {
        network = std::make_unique<Nnue>(game.pieces, settings.design(), random, backend);
    } else {
        network = starting_network(game, {settings.network, {settings.hidden}}, init, random, backend);
    }
    require_sparse_value_network(*network, "nnue");
    if (settings.mirror) settings.king_buckets = king_buckets_of(settings).table();
    check_network_settings(settings, *network, init != nullptr,
                           {"network", "form", "hidden", "relations", "activation", "king_buckets", "output_buckets",
                            "layers", "layer_activation", "tuple_phases"});
    return network;
}

}  // namespace

NnueLearner::Parts::Parts(const GameEncodings& game, TrainingData& data, const NnueSettings& given, const Model* init,
                          Backend& backend)
    : settings(validated(given)), network(first_nnue_network(game, settings, init, backend)) {
    check_schedules(settings);
    const NnueRecords layout(game.pieces);
    if (const auto& player = data.teacher()) {
        refuse_settings_of_files(settings);
        teacher = std::make_unique<TeacherPositions>(*player, layout, settings);
        data_sha256 = player->identity();
        return;
    }
    if (is_asked_for(settings, "teacher_nodes")) fail("teacher_nodes applies only with --teacher");
    const PositionFormat* format = settings.format == "auto" ? nullptr : &find_position_format(settings.format);
    positions = std::make_unique<TrainingPositions>(
        data.paths(),
        TrainingPositions::Options{.filter = {.skip_checks = settings.skip_checks,
                                              .skip_captures = settings.skip_captures,
                                              .min_ply = settings.min_ply,
                                              .max_score = settings.max_score,
                                              .prefiltered = settings.prefiltered},
                                   .validation = static_cast<std::size_t>(settings.validation_positions),
                                   .buffer = static_cast<std::size_t>(settings.shuffle_buffer),
                                   .seed = settings.seed,
                                   .notes = data.on_note(),
                                   .stop = data.stop(),
                                   .format = format,
                                   .views = Views::parse(settings.view),
                                   .game = std::string(layout.game()),
                                   .record_size = layout.size(),
                                   .write_record = [layout](const ScoredPosition& scored, std::byte* record) {
                                       layout.write(scored, record);
                                   }});
    data_sha256 = positions->sha256();
    data.count_skipped(positions->skipped());
    if (data.on_note()) {
        data.on_note()(fmt::format("{} positions for training and {} for validation; {} were left out.",
                                   positions->size(), positions->validation_records().size() / layout.size(),
                                   positions->skipped()));
    }
}

NnueLearner::NnueLearner(const GameEncodings& game, TrainingData& data, const NnueSettings& settings, const Model* init,
                         Backend& backend)
    : NnueLearner(game, Parts(game, data, settings, init, backend), init) {}

NnueLearner::NnueLearner(const GameEncodings& game, Parts parts, const Model* init)
    : Learner(nnue_info(game.pieces.game(), parts.settings, parts.data_sha256), init),
      settings_(std::move(parts.settings)),
      layout_(game.pieces),
      positions_(std::move(parts.positions)),
      teacher_(std::move(parts.teacher)),
      trainer_(game, std::move(parts.network),
               {.weight_decay = weight_decay_for(settings_, epoch_size()),
                .averaging = settings_.averaging,
                .max_weight = settings_.clip}),
      records_(settings_.batch * layout_.size()) {
    if (positions_) {
        for (const std::filesystem::path& file : positions_->files()) add_input(file);
    }
    for (int score = INT16_MIN; score <= INT16_MAX; ++score)
        chance_of_score_.push_back(
            math::sigmoid(static_cast<float>(score) / static_cast<float>(settings_.score_scale)));
}

SettingList NnueLearner::current_settings() {
    SettingList settings = settings_.describe();
    // A teacher gives no results, so their share cannot be changed.
    for (Setting& setting : settings) setting.is_live = setting.is_live && !(teacher_ && setting.name == "wdl");
    return settings;
}

std::optional<std::uint64_t> NnueLearner::last_step() const {
    if (settings_.epochs == 0) return std::nullopt;
    return (settings_.epochs * epoch_size() + settings_.batch - 1) / settings_.batch;
}

Schedule NnueLearner::schedule(std::uint64_t steps) const {
    const auto done = static_cast<double>(steps);
    const double length = settings_.schedule_steps;
    const double warmup = settings_.warmup;
    if (settings_.lr_schedule == "power")
        return {.lr = settings_.lr, .decay = 0.5, .scale = length, .progress = done, .warmup = warmup};
    if (settings_.lr_schedule == "linear")
        return {.lr = linear_schedule(settings_.lr, settings_.final_lr, length, done), .warmup = warmup};
    const float fall =
        math::pow(static_cast<float>(settings_.final_lr / settings_.lr), linear_schedule(0, 1, length, done));
    return {.lr = static_cast<float>(settings_.lr) * fall, .warmup = warmup};
}

double NnueLearner::ample_positions() const {
    constexpr double positions_for_each_weight = 500;  // about five games
    return positions_for_each_weight * static_cast<double>(trainer_.state().weights.count());
}

float NnueLearner::wdl(std::uint64_t steps) const {
    double first = settings_.wdl;
    if (first < 0) {
        const double beyond_ample = 1 - ample_positions() / static_cast<double>(epoch_size());
        first = teacher_ ? 0 : positions_->has_scores() ? 0.25 * std::max(beyond_ample, 0.0) : 1;
    }
    const double last = settings_.final_wdl < 0 ? first : settings_.final_wdl;
    return linear_schedule(first, last, settings_.schedule_steps, static_cast<double>(steps));
}

Batch NnueLearner::batch_of(std::span<const std::byte> records, std::size_t shards, float wdl,
                            std::size_t first_symmetry) const {
    const auto loss = [this, records, wdl, first_symmetry](Shard& shard) {
        const Network& network = shard.network();
        for (std::size_t i = shard.first; i < shard.last; ++i) {
            const NnueRecords::Labels labels =
                layout_.add(&records[i * layout_.size()], first_symmetry + i, network.encoding(), shard.inputs);
            const float by_result = static_cast<float>(labels.result) / 2;
            const float share = !labels.has_score ? 1 : labels.has_result ? wdl : 0;
            shard.targets.push_back(share * by_result + (1 - share) * chance_of_score_[labels.score - INT16_MIN]);
        }
        minimise_value_loss(shard, shard.inputs, shard.targets,
                            settings_.loss == "squared" ? ValueLoss::squared : ValueLoss::cross_entropy,
                            static_cast<float>(network.score_scale()) / static_cast<float>(settings_.score_scale));
    };
    return {records.size() / layout_.size(), shards, loss};
}

double NnueLearner::update(StepContext& context, Trainer& trainer) {
    const ProfileZone zone("nnue: update");
    const std::uint64_t steps = progress().steps;
    const double loss =
        trainer.update(context, batch_of(records_, settings_.shards, wdl(steps), steps), schedule(steps)).loss();

    // A GPU would have to stop for the answer, so there the weights are checked when they become a model.
    if (!trainer.network().backend().on_host()) return loss;
    // Weights that are clipped this tightly cannot outgrow their integers, and can stop being finite only with the
    // loss. The checks run on one thread, so such a run does them seldom.
    const bool is_bounded = settings_.clip > 0 && settings_.clip <= 2 && std::isfinite(loss);
    if (!is_bounded || steps % 256 == 0) trainer.check(steps + 1);
    return loss;
}

Trainer NnueLearner::with_best_weights() const {
    Trainer best = trainer_;
    best.state().weights = best.state().average = best_.weights.value();
    best.state().statistics = best_.statistics.value();
    return best;
}

Model NnueLearner::current_model() const {
    const auto checked_model = [&](const Trainer& trainer) {
        if (!trainer.network().backend().on_host()) trainer.check(progress().steps);
        return trainer.model();
    };
    return keeps_earlier() ? checked_model(with_best_weights()) : checked_model(trainer_);
}

std::string NnueLearner::advice() const {
    const auto size = static_cast<double>(epoch_size());
    const double epochs = static_cast<double>(progress().positions) / size;
    if (epochs < 3 || size >= ample_positions() || !best_.has_stalled()) return {};
    return fmt::format(
        "More data would help more than more steps: it has seen each of its {} positions {:.0f} times, and the "
        "validation loss has not fallen by 2% since step {}.{}",
        epoch_size(), epochs, best_.milestone_step,
        keeps_earlier() ? fmt::format(" The model has the weights of step {}, where it was lowest.", best_.step) : "");
}

bool NnueLearner::validation_follows(std::uint64_t steps) const {
    std::uint64_t interval = settings_.validate_every;
    // On a small file, the best weights would otherwise be gone before the first validation.
    if (settings_.keep == "best") interval = std::min(interval, 3 * epoch_size() / settings_.batch + 1);
    return steps > 0 && steps % interval == 0 && !validation().empty();
}

double NnueLearner::validate(StepContext& context, const Trainer& trainer, float wdl) {
    const ProfileZone zone("nnue: validation");
    constexpr std::size_t positions_in_a_pass = 2048;
    const std::size_t shards = (validation().size() / layout_.size() + positions_in_a_pass - 1) / positions_in_a_pass;
    return trainer.measure(context, batch_of(validation(), shards, wdl)).loss();
}

std::vector<std::optional<double>> NnueLearner::evaluate(StepContext& context) {
    const std::uint64_t steps = progress().steps;
    if (validation().empty() || validation_follows(steps)) return {};
    std::vector<std::optional<double>> metrics(info().metrics.size());
    metrics[1] = validate(context, trainer_, wdl(steps > 0 ? steps - 1 : 0));
    return metrics;
}

StepReport NnueLearner::step(StepContext& context) {
    const std::uint64_t steps = progress().steps;
    {
        const ProfileZone zone("nnue: reading");
        teacher_ ? teacher_->read(steps, records_, context)
                 : positions_->read(progress().positions, records_, context.executor());
    }
    const float rate = trainer_.rate(schedule(steps));
    double loss = 0;
    std::optional<double> validation_loss;
    if (validation_follows(steps + 1)) {
        // A validation can be interrupted, so the learner takes the new weights only after it.
        Trainer updated = trainer_;
        loss = update(context, updated);
        validation_loss = validate(context, updated, wdl(steps));
        if (best_.wdl != wdl(steps))
            best_.change_target(wdl(steps), best_.weights ? validate(context, with_best_weights(), wdl(steps)) : 0);
        best_.add(steps + 1, updated, *validation_loss);
        trainer_ = std::move(updated);
    } else {
        loss = update(context, trainer_);
    }
    return {.positions = static_cast<std::uint64_t>(settings_.batch),
            .metrics = {loss, validation_loss, rate, wdl(steps),
                        per(progress().positions + settings_.batch, teacher_ ? 0 : epoch_size())}};
}

void NnueLearner::save(TensorFile& state) const {
    trainer_.save(state);
    best_.save(state);
}

void NnueLearner::load(const Model& checkpoint) {
    trainer_.load(checkpoint);
    require_sparse_value_network(trainer_.network(), "nnue");
    best_ = BestWeights::load(checkpoint.file, trainer_.state());
}

}  // namespace chessrl
