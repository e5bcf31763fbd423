#include <chessrl/core/threads.hpp>
#include <chessrl/data/detail/random_access_file.hpp>
#include <chessrl/data/position_files.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/match/detail/player_identity.hpp>

#include <random>

#include "learn/datagen/datagen_job.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

fs::path checkpoint_beside(fs::path out) { return out += ".checkpoint"; }

/// The state that an earlier call left beside the file, if there is one. Throws if something else has that name.
std::optional<TensorFile> stored_datagen_state(const fs::path& out) {
    const fs::path path = checkpoint_beside(out);
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return std::nullopt;
    if (TensorFile::is_library_file(path)) {
        TensorFile state = TensorFile::load(path);
        if (state.metadata.contains("state.file_size")) return state;
    }
    fail("{} is in the way, and is not datagen's checkpoint; give another --out", quote(path.string()));
}

/// The end of the last step that the file lacks, which is nothing unless a write was cut short. Throws if the file is
/// not the one that this state was left beside.
std::string missing_from(const fs::path& path, const TensorFile& state) {
    const auto [size, newest] = DatagenJob::FileEnd::of(state);
    const std::uint64_t start = size - newest.size();
    const RandomAccessFile written(path);
    if (written.size() < start || written.size() > size)
        fail("it has {} bytes, and datagen left it with {}", written.size(), size);
    std::string present(written.size() - start, '\0');
    written.read(start, std::as_writable_bytes(std::span(present)));
    if (!newest.starts_with(present)) fail("it has changed since datagen wrote it");
    return newest.substr(present.size());
}

/// Appends each step's games to the file. They go into the checkpoint first, so after a crash at any moment the file
/// can be completed from there. A file that is being replaced stays whole until the first step is done.
class DatagenStore final : public JobStore {
public:
    DatagenStore(DatagenJob& job, const PlayerSpec& player, const DatagenOptions& options)
        : job_(&job), identity_(player.identity()), path_(options.out), file_(open_checked(options)) {
        const std::string name = quote(path_.string());
        if (!file_.try_claim(true)) fail("another program is writing {}", name);
        const std::optional<TensorFile> state = stored_datagen_state(path_);
        if (state && options.resume) {
            in_context("cannot resume " + name, [&] {
                job.resume_from(*state, options.notes);
                check_same_player(*state, identity_);
                file_.append(missing_from(path_, *state));
            });
        } else if (file_.size() > 0) {
            if (!state)
                fail("{} is there already, with no checkpoint to show that datagen wrote it; give another --out", name);
            in_context(name + " is not the file that datagen wrote, so give another --out",
                       [&] { missing_from(path_, *state); });
            if (!options.force) fail("{} is there already; give --resume, --force or another --out", name);
            holds_old_games_ = true;
        } else {
            if (options.resume && options.notes) options.notes("There is nothing to resume, so the file starts here.");
            write_checkpoint();
        }
    }

    [[nodiscard]] fs::path location() const override { return path_; }

    void add(const StepReport& /*report*/, double /*seconds*/) override {
        file_.sync();  // the checkpoint is about to forget the step before
        write_checkpoint();
        if (std::exchange(holds_old_games_, false)) file_.truncate(0);
        file_.append(job_->file_end().newest_bytes);
    }

    void save() override {
        if (holds_old_games_) fail("stopped before the first games, so {} is as it was", quote(path_.string()));
        file_.sync();
    }

private:
    static AppendFile open_checked(const DatagenOptions& options) {
        std::error_code ignored;
        if (fs::exists(options.out, ignored) && !fs::is_regular_file(options.out, ignored))
            fail("datagen writes to an ordinary file, which {} is not", quote(options.out.string()));
        return AppendFile(options.out);
    }

    void write_checkpoint() const {
        replace_file(checkpoint_beside(path_),
                     [&](std::ostream& out) { with_player(job_->state(), identity_).write(out); });
    }

    DatagenJob* job_;
    std::string identity_;
    fs::path path_;
    AppendFile file_;
    bool holds_old_games_ = false;
};

void check_datagen_options(const PlayerSpec& player, const DatagenOptions& options) {
    const DatagenSettings& settings = options.settings;
    validated(settings);
    if (options.positions == 0) fail("the count of positions must be 1 or more");
    if (settings.random_plies.value_or(0) < 0) fail("the random plies cannot be negative");
    if (settings.movetime > 0 && !player.is_outside_engine())
        fail("a time for each move is only for outside engines, since the games would not repeat; give --nodes");
    if (!player.gives_scores()) fail("{} gives no scores; use a model, material or uci:COMMAND", player.way());
    if (player.game().value_or(std::string(Chess::name)) != Chess::name)
        fail("the formats of scored positions hold chess, and {} plays {}", quote(player.name()), *player.game());
    if (settings.chess960 && &output_format(options.out, options.format) == &binpack_format)
        fail("binpack cannot hold Chess960 castling; write .vf");
    refuse_input_as_output(options.out,
                           std::array{settings.openings, player.model() ? player.model()->source : fs::path()});
}

std::uint64_t datagen_seed(const DatagenOptions& options) {
    if (options.settings.seed) return *options.settings.seed;
    const std::string seed = from_leader(options.cluster, [&] {
        const std::optional<TensorFile> state = options.resume ? stored_datagen_state(options.out) : std::nullopt;
        // 53 bits, which a reader of JSON keeps exactly.
        std::random_device entropy;
        return std::to_string(state ? DatagenJob::seed_of(*state) : (std::uint64_t{entropy()} << 21 ^ entropy()));
    });
    return parse_unsigned(seed).value();
}

int workers_on_all_ranks(const DatagenOptions& options) {
    const int own = ThreadExecutor(threads_in(options.cluster, options.threads)).workers();
    if (options.cluster == nullptr) return own;
    options.cluster->expect_same("counts of positions", std::to_string(options.positions));
    int total = 0;
    for (ByteReader& rank : options.cluster->gather([&](ByteWriter& out) { out.write(own); }))
        total += rank.read<int>();
    return total;
}

}  // namespace

SettingList DatagenSettings::describe() {
    return {{"nodes", nodes, 1, 1'000'000'000, "Nodes a move, as a soft limit (default 5000)"},
            {"depth", depth, 0, 100, "Plies a move, in place of nodes"},
            {"movetime", movetime, 0, 1'000'000'000,
             "Milliseconds a move, for an outside engine that heeds no other limit"},
            {"max_opening_score", max_opening_score, 0, 32000,
             "Pass over starts that score beyond this (default 1000; 0 keeps all)"},
            {"chess960", chess960, "Play Chess960"},
            {"all_positions", all_positions, "Keep checks, captures and mates in .txt and .bf too"}};
}

DatagenProgress generate_positions(const PlayerSpec& player, const DatagenOptions& options) {
    check_datagen_options(player, options);
    const std::uint64_t seed = datagen_seed(options);
    DatagenJob job(player, options, checkpoint_beside(options.out), seed, workers_on_all_ranks(options));
    JobOptions job_options{.out = options.out,
                           .threads = options.threads,
                           .resume = options.resume,
                           .force = options.force,
                           .stop = options.stop,
                           .cluster = options.cluster};
    job_options.on_step = [&](const StepEvent& event) {
        DatagenProgress progress = job.totals();
        progress.seconds = event.seconds;
        if (options.on_progress) options.on_progress(progress);
    };
    const JobResult result =
        run_job(job, job_options, [&] { return std::make_unique<DatagenStore>(job, player, options); });
    DatagenProgress progress = job.totals();
    progress.seconds = result.seconds;
    progress.interrupted = result.interrupted;
    return progress;
}

}  // namespace chessrl
