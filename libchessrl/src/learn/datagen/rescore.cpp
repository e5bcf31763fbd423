#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/learn/datagen/detail/rescore.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

#include "core/json.hpp"
#include "data/stored_positions.hpp"
#include "learn/datagen/appending_job.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

/// The positions that are to be scored. They are read whole first, so that damage shows before hours of work.
struct RescoreInput {
    RescoreInput(const ConversionOptions& conversion, const fs::path& folder)
        : game(conversion.reading.game), positions(folder, game) {
        Sha256 hash;
        const PositionSummary summary = convert_positions(conversion, folder, [&](const ScoredPosition& scored) {
            hash.add(fmt::format("{:x} {} {}\n", scored.hash(), scored.move ? scored.move->bits() : 0,
                                 static_cast<int>(scored.result)));
            positions.add(scored);
        });
        skipped = summary.left_out.positions;
        sha256 = hash.finish();
    }

    std::string game;
    TemporaryPositions positions;
    std::uint64_t skipped = 0;
    std::string sha256;
};

/// Chunk n has about the nth `chunk_size_` positions, and depends on nothing else. So the size of a step may follow
/// the threads without changing the file.
class RescoreJob final : public AppendingJob {
public:
    RescoreJob(const PlayerSpec& player, const RescoreInput& input, const PositionFormat& format,
               Compression compression, const RescoreOptions& options)
        : AppendingJob({"rescoring",
                        input.game,
                        std::string(find_game(input.game).about().record_extension),
                        Json{{"format", format.ending},
                             {"nodes", options.nodes},
                             {"depth", options.depth},
                             {"movetime", options.movetime}}
                            .dump(),
                        {},
                        input.sha256}),
          input_(&input),
          is_static_(options.nodes == 0 && options.depth == 0 && options.movetime == 0),
          limits_(is_static_          ? player.shallowest_limits()
                  : options.nodes > 0 ? player.node_limits(options.nodes)
                                      : Limits{.depth = options.depth, .movetime = options.movetime}),
          format_(&format),
          compression_(compression),
          nodes_(is_static_          ? 1
                 : options.nodes > 0 ? options.nodes
                                     : 5000),
          scorers_(player, input.game, nodes_),
          chunk_size_(std::clamp<std::size_t>(1'000'000 / nodes_, 16, 4096)),
          chunks_in_a_step_(std::size_t{16} * workers_on_all_ranks(options.cluster, options.threads)) {}

    [[nodiscard]] std::optional<std::uint64_t> last_step() const override {
        return chunks_left() == 0 ? progress().steps : UINT64_MAX;
    }

    [[nodiscard]] RescoreProgress totals() const {
        RescoreProgress totals = own_;
        totals.total = input_->positions.size();
        totals.done = std::min(chunks_done_ * chunk_size_, totals.total);
        totals.positions = progress().positions;
        totals.skipped = input_->skipped + (chunks_left() == 0 ? totals.total - totals.positions : 0);
        return totals;
    }

private:
    [[nodiscard]] std::uint64_t chunks_left() const {
        const std::uint64_t all = (input_->positions.size() + chunk_size_ - 1) / chunk_size_;
        return all - std::min(chunks_done_, all);
    }

    /// A chunk starts with the first game that starts in its share, if one does, so that few games are cut in two.
    [[nodiscard]] std::uint64_t start_of(std::uint64_t chunk) const {
        constexpr std::size_t long_game = 256;
        const std::uint64_t first = chunk * chunk_size_;
        if (chunk == 0 || first >= input_->positions.size()) return std::min(first, input_->positions.size());
        const auto nearby = input_->positions.read(first - 1, std::min(chunk_size_, long_game));
        for (std::size_t i = 1; i < nearby.size(); ++i) {
            if (!nearby[i - 1].leads_to(nearby[i])) return first + i - 1;
        }
        return first;
    }

    void score_chunk(std::uint64_t chunk, Scorer& scorer, const std::atomic<bool>* stop, ByteWriter& result) const {
        Limits limits = limits_;
        limits.stop = stop;
        const std::uint64_t first = start_of(chunk);
        std::vector<ScoredPosition> positions = input_->positions.read(first, start_of(chunk + 1) - first);
        scorer.new_game(chunk);
        SearchCost cost;
        const Stopwatch watch;
        for (ScoredPosition& scored : positions) {
            const std::optional<int> score = scorer.score(scored, is_static_, limits, cost);
            scored.has_score = score.has_value();
            scored.score = static_cast<std::int16_t>(score.value_or(0));
        }
        cost.seconds = watch.seconds();
        Encoded::write(positions, cost, *format_, compression_, result);
    }

    StepReport step(StepContext& context) override {
        scorers_.prepare(context);
        const auto chunk = [&](std::size_t index, int worker, ByteWriter& result) {
            scorers_.use(worker, [&](Scorer& scorer) {
                score_chunk(chunks_done_ + index, scorer, context.stop_flag(), result);
            });
        };
        StepReport report;
        std::string all_bytes;
        const std::uint64_t done_before = totals().done;
        for (const Bytes& result :
             context.run_chunks(std::min<std::uint64_t>(chunks_in_a_step_, chunks_left()), chunk)) {
            const Encoded scored = Encoded::read(result);
            all_bytes += scored.bytes;
            report.positions += scored.positions;
            own_.nodes += scored.cost.nodes;
            own_.search_seconds += scored.cost.seconds;
            ++chunks_done_;
        }
        own_.newly_done += totals().done - done_before;
        if (progress().positions + report.positions == 0)
            fail("player {} gives no scores for its moves", quote(scorers_.name()));
        append(std::move(all_bytes));
        return report;
    }

    [[nodiscard]] TensorFile write_state() const override {
        TensorFile state = AppendingJob::write_state();
        state.metadata["state.chunks"] = std::to_string(chunks_done_);
        return state;
    }

    void read_state(const TensorFile& state) override {
        AppendingJob::read_state(state);
        chunks_done_ = state.count("state.chunks");
    }

    const RescoreInput* input_;
    bool is_static_;
    Limits limits_;
    const PositionFormat* format_;
    Compression compression_;
    /// About what a position costs.
    std::size_t nodes_;
    Scorers scorers_;
    std::size_t chunk_size_;
    std::size_t chunks_in_a_step_;

    std::uint64_t chunks_done_ = 0;
    /// Since this object was made.
    RescoreProgress own_{};
};

void check_rescore_options(const PlayerSpec& player, const ConversionOptions& conversion,
                           const RescoreOptions& options) {
    player.require_scores(conversion.reading.game);
    if (conversion.out.empty()) fail("to score positions again, give --out FILE");
    const std::array limits{options.nodes, options.depth, options.movetime};
    if (std::ranges::min(limits) < 0 || std::ranges::count(limits, 0) < 2)
        fail("give at most one of nodes, depth and movetime, above 0");
    if (options.movetime > 0 && !player.is_outside_engine())
        fail("a time for each position is only for outside engines, since the scores would not repeat; give --nodes");
    if (player.model()) refuse_input_as_output(conversion.out, {&player.model()->source, 1});
    if (leads(options.cluster)) std::ignore = StagedFile(conversion.out);  // it throws unless a file can be put there
}

/// A job that fails before it has written anything leaves no files.
JobResult run_and_tidy(RescoreJob& job, const PlayerSpec& player, const JobOptions& options) {
    bool owns_files = false;
    try {
        return run_job(job, options, [&] {
            auto store = open_appending_store(job, player, options);
            owns_files = true;
            return store;
        });
    } catch (const Error&) {
        std::error_code ignored;
        if (owns_files && fs::file_size(options.out, ignored) == 0) {
            for (const fs::path& file : {options.out, checkpoint_beside(options.out)}) fs::remove(file, ignored);
        }
        throw;
    }
}

}  // namespace

RescoreProgress rescore_positions(const PlayerSpec& player, const ConversionOptions& conversion,
                                  const RescoreOptions& options) {
    check_rescore_options(player, conversion, options);
    const fs::path out = fs::weakly_canonical(fs::absolute(conversion.out));
    const fs::path partial = fs::path(out) += ".partial";
    refuse_input_as_output(partial, conversion.inputs);
    // The store would say this too, but only after all the reading.
    if (std::error_code ignored; leads(options.cluster) && !options.resume && !conversion.force &&
                                 fs::exists(partial, ignored) && !fs::is_empty(partial, ignored))
        fail("{} is there already; give --resume, --force or another --out", quote(partial.string()));
    const RescoreInput input(conversion, leads(options.cluster) ? out.parent_path() : fs::temp_directory_path());
    RescoreJob job(player, input,
                   output_format(conversion.out, conversion.formats_output() ? conversion.format : nullptr),
                   compression_for(conversion.out), options);

    JobOptions job_options{.out = partial,
                           .threads = options.threads,
                           .resume = options.resume,
                           .force = conversion.force && !options.resume,
                           .stop = conversion.reading.stop,
                           .cluster = options.cluster,
                           .on_note = conversion.reading.notes};
    job_options.on_step = [&](const StepEvent& event) {
        RescoreProgress progress = job.totals();
        progress.seconds = event.seconds;
        if (options.on_progress) options.on_progress(progress);
    };
    const JobResult result = run_and_tidy(job, player, job_options);
    if (!result.interrupted && leads(options.cluster)) {
        if (!conversion.force) refuse_taken_name(out);
        fs::rename(partial, out);
        fs::remove(checkpoint_beside(partial));
    }
    RescoreProgress progress = job.totals();
    progress.seconds = result.seconds;
    progress.interrupted = result.interrupted;
    return progress;
}

}  // namespace chessrl
