#include "learn/runs/run_writer.hpp"

#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/learn/runs/detail/history.hpp>
#include <chessrl/learn/runs/detail/run_config.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

constexpr const char* unmeasured_key = "state.unmeasured";
constexpr const char* snapshot_every_key = "state.snapshot_every";
/// Far more than the samples of any run.
constexpr std::size_t max_games_bytes = 64 << 20;

}  // namespace

RunWriter::RunWriter(Learner& learner, const JobOptions& options)
    : learner_(learner),
      folder_(options.out, learner.info().name),
      snapshot_every_(options.snapshot_every),
      snapshot_doublings_(options.snapshot_doublings),
      init_name_(init_name(learner, folder_.path())) {
    const bool resumes = options.resume && folder_.has(run_files::checkpoint);
    for (const std::string_view file : all_run_files) {
        // A run may be given its own config, as long as that stays the run's or stays as it is.
        if (file == run_files::config && (resumes || config_is_current())) continue;
        if (!read_start(folder_ / file, 1).empty()) refuse_input_as_output(folder_ / file, learner.inputs());
        const bool is_only_appended_to = resumes && (file.starts_with("games.") || file == run_files::ratings);
        if (!is_only_appended_to && folder_.holds_foreign(file)) {
            fail("{} holds something that no run wrote; move it away, or pick another folder",
                 quote((folder_ / file).string()));
        }
    }
    if (resumes) {
        resume(options);
    } else if (!check_for_new_run(options)) {
        if (options.resume && options.on_note)
            options.on_note(fmt::format("{} holds no run to resume, so a new one starts.", quote(location().string())));
        write_files(/*with_model=*/false);
        open_logs(0);
    }
}

void RunWriter::resume(const JobOptions& options) {
    const TensorFile checkpoint = TensorFile::load(folder_ / run_files::checkpoint);
    in_context("cannot resume " + quote(location().string()), [&] {
        if (folder_.has(run_files::config)) {
            const std::string stored_init = check_unedited_config(folder_ / run_files::config, checkpoint);
            if (init_name_.empty()) init_name_ = stored_init;
        }
        learner_.resume_from(checkpoint, options.on_note);
        if (snapshot_every_ == 0 && checkpoint.metadata.contains(snapshot_every_key))
            snapshot_every_ = checkpoint.count(snapshot_every_key);
        const std::uint64_t done = learner_.progress().steps;
        if (options.steps && *options.steps < done)
            fail("it has done {} steps already, and steps count from its start", done);
    });
    earlier_games_ = read_start(folder_ / games_name(), max_games_bytes);
    open_logs(learner_.progress().steps,
              checkpoint.metadata.contains(unmeasured_key) ? checkpoint.text(unmeasured_key) : "");
}

bool RunWriter::check_for_new_run(const JobOptions& options) const {
    const std::string where = quote(location().string());
    if (options.resume && folder_.has(run_files::model))
        fail("{} has a model but no checkpoint to resume from; start from it with --init, in another folder", where);
    const bool holds_run = folder_.has(run_files::model) || folder_.has(run_files::checkpoint) ||
                           (!options.resume && folder_.has(run_files::metrics));
    if (holds_run && !options.force)
        fail("{} already holds a run; use --resume to go on with it, or --force to replace it", where);
    for (const std::filesystem::path& snapshot : snapshots()) refuse_input_as_output(snapshot, learner_.inputs());
    return holds_run;
}

void RunWriter::open_logs(std::uint64_t logged_steps, std::string_view unmeasured) {
    metrics_.emplace(folder_, learner_.info().metrics, logged_steps, unmeasured);
    games_.emplace(folder_ / games_name());
}

bool RunWriter::config_is_current() const try {
    return parse_json(read_file(folder_ / run_files::config, max_config_bytes)) ==
           parse_json(run_config(learner_, init_name_));
} catch (const Error&) {
    return false;
}

void RunWriter::write_files(bool with_model, const std::function<void()>& then) {
    TensorFile state = learner_.state();
    if (metrics_) state.metadata[unmeasured_key] = metrics_->unmeasured();
    if (snapshot_every_ > 0) state.metadata[snapshot_every_key] = std::to_string(snapshot_every_);
    in_context("the run has diverged, and its last good checkpoint is kept", [&] { state.check_finite(); });

    // The model comes after the checkpoint, since a folder with only a model cannot be resumed.
    std::vector<StagedFile> staged;
    const auto stage = [&](const char* name) -> std::ostream& { return staged.emplace_back(folder_ / name).stream(); };
    state.write(stage(run_files::checkpoint));
    const bool has_new_config = !config_is_current();
    if (has_new_config) stage(run_files::config) << run_config(learner_, init_name_);
    if (with_model) learner_.model().write(stage(run_files::model));
    for (StagedFile& file : staged) file.finish();

    if (then) then();
    // After a crash, an old config beside the new checkpoint would look like an edited one.
    if (has_new_config && folder_.has(run_files::checkpoint)) {
        std::error_code ignored;
        std::filesystem::remove(folder_ / run_files::config, ignored);
    }
    for (StagedFile& file : staged) file.commit();
}

void RunWriter::replace_old_run() {
    write_files(/*with_model=*/true, [&] {
        for (const char* file :
             {run_files::metrics, run_files::curves, run_files::pgn_games, run_files::pdn_games, run_files::ratings})
            folder_.remove(file);
        for (const std::filesystem::path& snapshot : snapshots()) std::filesystem::remove(snapshot);
    });
    open_logs(0);
}

void RunWriter::add(const StepReport& report, double seconds) {
    if (!metrics_) replace_old_run();
    metrics_->add(learner_.progress(), seconds, report);
    // The file is never cut, since the user may have added to it. A step that is done again gives the same games.
    const std::string samples = marked_as_samples(report.records);
    if (earlier_games_.find(samples) == std::string::npos) games_->append(samples);
    const std::uint64_t step = learner_.progress().steps;
    if ((snapshot_every_ > 0 && step % snapshot_every_ == 0) || (snapshot_doublings_ && std::has_single_bit(step)))
        write_snapshot();
}

std::vector<std::filesystem::path> RunWriter::snapshots() const {
    std::vector<std::filesystem::path> found;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / run_files::snapshots, ignored)) {
        const std::filesystem::path& file = entry.path();
        const std::string stem = file.stem().string();
        const bool has_our_name =
            stem.starts_with("step-") && parse_unsigned(stem.substr(5)) && file.extension() == ".safetensors";
        if (has_our_name && TensorFile::is_library_file(file)) found.push_back(file);
    }
    return found;
}

void RunWriter::write_snapshot() const {
    const std::filesystem::path file = snapshot_file(folder_.path(), learner_.progress().steps);
    std::error_code ignored;
    std::filesystem::create_directory(file.parent_path(), ignored);  // a failure shows when the file is written
    if (std::filesystem::exists(file, ignored) && !TensorFile::is_library_file(file))
        fail("{} holds something that no run wrote; move it away", quote(file.string()));
    refuse_input_as_output(file, learner_.inputs());
    replace_file(file, [&](std::ostream& out) { learner_.model().write(out); });
}

void RunWriter::save() {
    const ProfileZone zone("checkpoint");
    if (!metrics_) replace_old_run();
    // The logs reach the disk first, so that a checkpoint never counts on rows that are not there.
    metrics_->sync();
    games_->sync();
    write_files(/*with_model=*/true);
    write_curves();
}

void RunWriter::add_evaluation(const MetricValues& values) {
    metrics_->complete_last_row(values);
    write_curves();
}

void RunWriter::write_curves() const {
    const Progress& progress = learner_.progress();
    const std::string heading = fmt::format("{} on {}: {} steps, {} games, {} positions", learner_.info().name,
                                            learner_.info().game, progress.steps, progress.games, progress.positions);
    replace_file(folder_ / run_files::curves, metrics_->svg(heading));
}

}  // namespace chessrl
