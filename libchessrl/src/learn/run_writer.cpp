#include "learn/run_writer.hpp"

#include <chessrl/core/profile.hpp>
#include <chessrl/core/text.hpp>

namespace chessrl {
namespace {

constexpr const char* record_bytes_key = "state.record_bytes";

/// Takes up the folder's run, or makes room for a new one. Returns how much of the file of games to keep.
std::size_t prepare(Learner& learner, const RunFolder& folder, const TrainOptions& options) {
    const std::string where = quote(folder.path().string());
    if (options.resume && folder.has(run_files::checkpoint)) {
        const Model checkpoint = Model::load(folder.path() / run_files::checkpoint);
        return in_context("cannot resume " + where, [&] {
            learner.restore(checkpoint);
            const std::uint64_t done = learner.progress().steps;
            if (options.steps && *options.steps < done)
                fail("it has done {} steps already, and steps count from its start", done);
            return checkpoint.file.count(record_bytes_key);
        });
    }
    if (options.resume && folder.has(run_files::model)) {
        fail("{} has a model but no checkpoint to resume from; start from the model with --init", where);
    }
    if (!options.resume && !options.force && folder.holds_run()) {
        fail("{} already holds a run; use --resume to go on with it, or --force to replace it", where);
    }
    if (options.force) folder.clear();
    return 0;
}

}  // namespace

RunWriter::RunWriter(Learner& learner, const TrainOptions& options)
    : learner_(learner),
      folder_(options.out, learner.info().name),
      records_(folder() / ("games." + learner.info().record_extension), prepare(learner, folder_, options)),
      metrics_(folder() / run_files::metrics, learner.info().metrics, learner.progress().steps) {
    replace_file(folder() / run_files::config, learner_.config());
    if (!folder_.has(run_files::checkpoint)) save_checkpoint();
}

void RunWriter::add(const StepReport& report, double seconds) {
    metrics_.add(learner_.progress(), seconds, report);
    if (!report.records.empty()) records_.append(report.records);
}

/// The logs reach the disk first, so that a checkpoint never counts on rows that are not there.
void RunWriter::save_checkpoint() {
    metrics_.sync();
    records_.sync();
    Model checkpoint = learner_.checkpoint();
    checkpoint.file.metadata[record_bytes_key] = std::to_string(records_.size());
    checkpoint.save(folder() / run_files::checkpoint);
}

void RunWriter::save() {
    const ProfileZone zone("checkpoint");
    save_checkpoint();
    replace_file(folder() / run_files::config, learner_.config());
    learner_.model().save(folder() / run_files::model);
    const Progress& progress = learner_.progress();
    const std::string heading = fmt::format("{} on {}: {} steps, {} games, {} positions", learner_.info().name,
                                            learner_.info().game, progress.steps, progress.games, progress.positions);
    replace_file(folder() / run_files::curves, metrics_.svg(heading));
}

}  // namespace chessrl
