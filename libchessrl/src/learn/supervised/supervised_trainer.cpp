#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/supervised/supervised_trainer.hpp>

namespace chessrl {
namespace {

struct SupervisedStream {
    enum : std::uint8_t { initial_weights, shuffle };
};

constexpr float statistics_momentum = 0.1F;
/// Positions that the averaged weights' statistics are measured on.
constexpr std::uint64_t calibration_positions = 1024;
constexpr const char* best_loss_key = "state.best_loss";

LearnerInfo supervised_info(std::string_view game, std::string_view record_extension, SupervisedSettings settings,
                            const DataSet& data) {
    return {"supervised",
            std::string(game),
            std::string(record_extension),
            to_json(settings.describe()),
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
            data.sha256()};
}

/// Sets `mean` to the average of the buffers that the readers hold next.
void read_mean(std::span<ByteReader> readers, Buffer& mean) {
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
        if (!result.empty()) total.add(readers.emplace_back(result).read<Tally>());
    }
    return readers;
}

}  // namespace

DataOptions SupervisedTrainer::data_options(const SupervisedSettings& settings) {
    validated(settings);
    return {settings.min_rating, static_cast<std::uint64_t>(settings.max_games), settings.validation, settings.seed,
            static_cast<std::size_t>(settings.memory) << 20};
}

SupervisedTrainer::SupervisedTrainer(const Student::Encodings& encodings, std::string_view record_extension,
                                     const SupervisedSettings& settings, DataSet data, const Model* init,
                                     Backend& backend)
    : Learner(supervised_info(encodings.planes.game, record_extension, settings, data), init),
      settings_(settings),
      encodings_(encodings),
      data_(std::move(data)),
      student_(Student::make(encodings, settings, Random(settings.seed, {SupervisedStream::initial_weights}), init,
                             backend)),
      state_(student_->parameters(), {.weight_decay = static_cast<float>(settings.weight_decay)}),
      statistics_(student_->statistics()),
      gradients_(student_->parameters().zeros()) {
    if (settings.network == Nnue::architecture && data_.counts(DataSet::training).results == 0)
        fail("an nnue learns from results, and none of the games has one");
}

std::optional<std::uint64_t> SupervisedTrainer::last_step() const {
    if (settings_.epochs == 0) return std::nullopt;
    return (settings_.epochs * data_.counts(DataSet::training).positions + settings_.batch - 1) / settings_.batch;
}

std::span<const Bytes> SupervisedTrainer::run_over(StepContext& context, const Range& range,
                                                   const std::function<void(Worker&, ByteWriter&)>& chunk,
                                                   Buffer* mean_gradient) {
    if (std::ssize(workers_) < context.workers()) workers_.resize(context.workers());
    const std::uint64_t positions = data_.counts(range.part).positions;
    const BoardPlanes* planes = settings_.network == Nnue::architecture ? nullptr : &encodings_.planes;
    const std::uint64_t size = range.last - range.first;
    const std::size_t chunks = (size + settings_.chunk - 1) / settings_.chunk;
    const auto run_piece = [&](std::size_t index, int thread, ByteWriter& result) -> const Buffer* {
        if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(*student_);
        Worker& worker = *workers_[thread];
        worker.examples.clear();
        for (std::uint64_t place = range.first + size * index / chunks;
             place < range.first + size * (index + 1) / chunks; ++place) {
            const Permutation order(positions,
                                    Random(settings_.seed, {SupervisedStream::shuffle, range.part, place / positions}));
            add_example(range.part, order(place % positions), planes, worker.examples, worker.scratch);
        }
        if (worker.examples.rewards.empty()) return nullptr;
        chunk(worker, result);
        return &worker.gradients;
    };
    if (mean_gradient == nullptr) return context.run_chunks(chunks, run_piece);
    return context.sum_chunks(chunks, run_piece, 1 / static_cast<float>(size), *mean_gradient);
}

void SupervisedTrainer::train_chunk(Worker& worker, ByteWriter& result) const {
    const ProfileZone zone("supervised: gradient");
    worker.gradients.zero();
    worker.graph.reset(state_.weights, &worker.gradients);
    Tally tally;
    const auto [policy, value] = student_->losses(worker.graph, worker.examples, &worker.moments, tally);
    result.write(tally);
    write_buffer(result, worker.moments);
    // Nothing is read after this, so on a GPU the host goes on to the next batch.
    const auto value_weight = static_cast<float>(settings_.value_weight);
    worker.graph.backward(policy ? combine(1, *policy, value_weight, value) : value_weight * value);
}

Model SupervisedTrainer::candidate(StepContext& context) {
    Parameters statistics = statistics_;
    if (settings_.averaging > 0 && statistics.count() > 0) {
        // An average of weights has moments of its own, which the running ones only approach.
        const auto measure = [&](Worker& worker, ByteWriter& result) {
            Tally tally;
            worker.graph.reset(state_.average);
            student_->losses(worker.graph, worker.examples, &worker.moments, tally);
            result.write(tally);
            write_buffer(result, worker.moments);
        };
        Tally unused;
        const std::uint64_t positions = std::min(calibration_positions, data_.counts(DataSet::training).positions);
        auto readers = read_tallies(run_over(context, {DataSet::training, 0, positions}, measure), unused);
        read_mean(readers, statistics.values());
    }
    return student_->model(saved_weights(), statistics);
}

Tally SupervisedTrainer::validate(StepContext& context, const Model& model) {
    const auto player = Student::for_inference(encodings_, model, gradients_.backend());
    const auto measure = [&](Worker& worker, ByteWriter& result) {
        const ProfileZone zone("supervised: validation");
        Tally tally;
        worker.graph.reset(player->parameters());
        player->losses(worker.graph, worker.examples, nullptr, tally);
        result.write(tally);
    };
    const auto positions =
        std::min<std::uint64_t>(settings_.validation_positions, data_.counts(DataSet::validation).positions);
    Tally total;
    read_tallies(run_over(context, {DataSet::validation, 0, positions}, measure), total);
    return total;
}

bool SupervisedTrainer::validation_due() const {
    const std::uint64_t step = progress().steps + 1;
    return data_.counts(DataSet::validation).positions > 0 &&
           (step % settings_.validate_every == 0 || step == last_step());
}

float SupervisedTrainer::rate() const {
    const double warm = linear_schedule(0, settings_.lr, settings_.warmup, static_cast<double>(progress().steps + 1));
    return power_schedule(warm, settings_.schedule_scale, -settings_.lr_decay,
                          static_cast<double>(progress().positions));
}

std::optional<double> SupervisedTrainer::loss_of(const Tally& tally) const {
    return per(tally.policy_loss + settings_.value_weight * tally.value_loss, std::max(tally.moves, tally.results));
}

StepReport SupervisedTrainer::step(StepContext& context) {
    std::optional<Model> validated;
    Tally valid;
    if (validation_due()) valid = validate(context, validated.emplace(candidate(context)));
    const Range range{DataSet::training, progress().positions, progress().positions + settings_.batch};
    const auto results = run_over(
        context, range, [this](Worker& worker, ByteWriter& result) { train_chunk(worker, result); }, &gradients_);

    const ProfileZone zone("supervised: update");
    if (const auto loss = loss_of(valid); loss && (!best_ || static_cast<float>(*loss) < best_loss_)) {
        best_ = std::move(validated);
        best_loss_ = static_cast<float>(*loss);
    }
    Tally trained;
    if (auto readers = read_tallies(results, trained); !readers.empty()) {
        Buffer moments = statistics_.zeros();
        read_mean(readers, moments);
        state_.adam.step(state_.weights, gradients_, rate());
        if (settings_.averaging > 0) state_.update_average(state_.adam.steps, settings_.averaging);
        // The first steps weigh more, so that the statistics soon forget their start.
        const float share = std::max(statistics_momentum, 1 / static_cast<float>(state_.adam.steps));
        statistics_.values().blend(1 - share, moments, share);
    }

    const DataSet::Counts& counts = data_.counts(DataSet::training);
    const double epoch = static_cast<double>(range.last) / static_cast<double>(counts.positions);
    StepReport report{static_cast<std::uint64_t>(epoch * static_cast<double>(counts.games)) - progress().games,
                      range.last - range.first};
    for (const Tally& tally : {trained, valid}) {
        report.metrics.insert(report.metrics.end(),
                              {loss_of(tally), per(tally.top1, tally.moves), per(tally.top3, tally.moves),
                               per(tally.value_error, tally.results)});
    }
    report.metrics.insert(report.metrics.end(), {rate(), epoch});
    return report;
}

Model SupervisedTrainer::current_model() const {
    return best_ ? *best_ : student_->model(saved_weights(), statistics_);
}

void SupervisedTrainer::save(TensorFile& state) const {
    state_.save(state);
    state.add<float>("state.statistics", {statistics_.values().size()}, statistics_.values().to_host());
    if (best_) state.add<float>(best_loss_key, {1}, std::array{best_loss_});
}

void SupervisedTrainer::load(const Model& checkpoint) {
    state_.load(checkpoint.file);
    statistics_.values().upload(checkpoint.file.get<float>("state.statistics", {statistics_.values().size()}));
    best_.reset();
    if (!checkpoint.file.tensors.contains(best_loss_key)) return;
    best_loss_ = checkpoint.file.get<float>(best_loss_key, {1})[0];
    Model best = current_model();
    for (auto& [name, tensor] : best.file.tensors) tensor = checkpoint.file.at(name);
    best_ = std::move(best);
}

}  // namespace chessrl
