#include <chessrl/core/detail/files.hpp>
#include <chessrl/learn/studies/detail/tune.hpp>
#include <chessrl/match/detail/player_identity.hpp>

#include "learn/runs/metrics_log.hpp"
#include "learn/runs/run_folder.hpp"
#include "learn/studies/spsa.hpp"

namespace chessrl {
namespace {

class TuneStore final : public JobStore {
public:
    TuneStore(Spsa& spsa, const UciPlayer& engine, const JobOptions& options)
        : spsa_(spsa), identity_(identity_of(engine)), folder_(options.out, "tune") {
        const std::string where = quote(location().string());
        const bool holds_run = folder_.has(run_files::tuning_state);
        if (holds_run && !TensorFile::is_library_file(folder_ / run_files::tuning_state))
            fail("{} holds something that no run wrote; move it away",
                 quote((folder_ / run_files::tuning_state).string()));
        for (const char* file : {run_files::metrics, run_files::curves}) {
            if (folder_.has(file) && (!holds_run || folder_.holds_foreign(file)))
                fail("{} holds a {} that tune did not write; pick another folder", where, file);
        }
        if (holds_run && !options.resume && !options.force)
            fail("{} already holds a run; use --resume to go on with it, or --force to replace it", where);

        if (holds_run && options.resume) {
            in_context("cannot resume " + where, [&] {
                const TensorFile state = TensorFile::load(folder_ / run_files::tuning_state);
                spsa.resume_from(state);
                check_same_player(state, identity_);
            });
        } else if (options.resume && options.on_note) {
            options.on_note(fmt::format("{} holds no run to resume, so a new one starts.", where));
        }
        folder_.remove_leftovers(run_files::tuning_state);
    }

    [[nodiscard]] std::filesystem::path location() const override { return folder_.path(); }

    void add(const StepReport& report, double seconds) override {
        // A run that is being replaced stays whole until the first step is done.
        if (!metrics_) {
            write_state();
            metrics_.emplace(folder_, spsa_.info().metrics, spsa_.progress().steps - 1);
        }
        metrics_->add(spsa_.progress(), seconds, report);
    }

    void save() override {
        if (!metrics_) return;
        metrics_->sync();
        write_state();
        replace_file(folder_ / run_files::curves, metrics_->svg(fmt::format("SPSA: {} games", spsa_.progress().games)));
    }

private:
    void write_state() const {
        replace_file(folder_ / run_files::tuning_state,
                     [&](std::ostream& out) { with_player(spsa_.state(), identity_).write(out); });
    }

    Spsa& spsa_;
    std::string identity_;
    RunFolder folder_;
    std::optional<MetricsLog> metrics_;
};

}  // namespace

TuneResult tune(const UciPlayer& engine, const TuneSettings& settings, const JobOptions& options) {
    Spsa spsa(engine, settings, options);
    const JobResult result = run_job(spsa, options, [&] { return std::make_unique<TuneStore>(spsa, engine, options); });
    return {result, spsa.options(), spsa.values()};
}

}  // namespace chessrl
