#include <chessrl/data/position_files.hpp>

#include <random>

#include "learn/datagen/datagen_job.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

void check_datagen_options(const PlayerSpec& player, const DatagenOptions& options) {
    const DatagenSettings& settings = options.settings;
    validated(settings);
    if (options.positions == 0) fail("the count of positions must be 1 or more");
    if (settings.random_plies.value_or(0) < 0) fail("the random plies cannot be negative");
    if (settings.movetime > 0 && !player.is_outside_engine())
        fail("a time for each move is only for outside engines, since the games would not repeat; give --nodes");
    if (settings.adjudicate_win != std::vector{0} &&
        (settings.adjudicate_win.size() != 2 || std::ranges::count(settings.adjudicate_win, 0) > 0))
        fail("adjudicate_win needs a score and a number of moves, both above 0");
    player.require_scores(options.game);
    check_format_holds(output_format(options.out, options.format), options.game);
    if (settings.chess960 && &output_format(options.out, options.format) == &binpack_format)
        fail("binpack cannot hold Chess960 castling; write .vf");
    refuse_input_as_output(options.out,
                           std::array{settings.openings, player.model() ? player.model()->source : fs::path()});
}

std::uint64_t datagen_seed(const DatagenOptions& options) {
    if (options.settings.seed) return *options.settings.seed;
    const std::string seed = from_leader(options.cluster, [&] {
        const std::optional<TensorFile> state = options.resume ? stored_state(options.out, "datagen") : std::nullopt;
        // 53 bits, which a reader of JSON keeps exactly.
        std::random_device entropy;
        return std::to_string(state ? DatagenJob::seed_of(*state) : (std::uint64_t{entropy()} << 21 ^ entropy()));
    });
    return parse_unsigned(seed).value();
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
            {"all_positions", all_positions, "Keep checks, captures and mates in .txt and .bf too"},
            numbers_setting("adjudicate_win", adjudicate_win, "SCORE MOVES",
                            "A side wins once it has been that far ahead for that many moves")};
}

DatagenProgress generate_positions(const PlayerSpec& player, const DatagenOptions& options) {
    check_datagen_options(player, options);
    const std::uint64_t seed = datagen_seed(options);
    if (options.cluster != nullptr)
        options.cluster->expect_same("counts of positions", std::to_string(options.positions));
    DatagenJob job(player, options, checkpoint_beside(options.out), seed,
                   workers_on_all_ranks(options.cluster, options.threads));
    JobOptions job_options{.out = options.out,
                           .threads = options.threads,
                           .resume = options.resume,
                           .force = options.force,
                           .stop = options.stop,
                           .cluster = options.cluster,
                           .on_note = options.notes};
    job_options.on_step = [&](const StepEvent& event) {
        DatagenProgress progress = job.totals();
        progress.seconds = event.seconds;
        if (options.on_progress) options.on_progress(progress);
    };
    const JobResult result = run_job(job, job_options, [&] { return open_appending_store(job, player, job_options); });
    DatagenProgress progress = job.totals();
    progress.seconds = result.seconds;
    progress.interrupted = result.interrupted;
    return progress;
}

}  // namespace chessrl
