#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/learn/datagen/detail/rescore.hpp>

#include "core/json.hpp"
#include "data/temporary_list.hpp"
#include "learn/datagen/appending_job.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

/// The positions that are to be scored. They are read whole first, so that damage shows before hours of work.
struct RescoreInput {
    RescoreInput(const ConversionOptions& conversion, const fs::path& folder) : positions(folder) {
        Sha256 hash;
        const PositionSummary summary = convert_positions(conversion, folder, [&](const ScoredPosition& scored) {
            const auto packed = StoredPosition::of(scored);
            hash.add({reinterpret_cast<const char*>(&packed), sizeof packed.board + sizeof packed.move});
            positions.add(packed);
        });
        skipped = summary.left_out.positions;
        sha256 = hash.finish();
    }

    TemporaryList<StoredPosition> positions;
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
                        std::string(Chess::name),
                        std::string(Chess::record_extension),
                        Json{{"format", format.ending},
                             {"nodes", options.nodes},
                             {"depth", options.depth},
                             {"movetime", options.movetime}}
                            .dump(),
                        {},
                        input.sha256}),
          input_(&input),
          player_(player.player<Chess>()),
          is_outside_engine_(player.is_outside_engine()),
          is_static_(options.nodes == 0 && options.depth == 0 && options.movetime == 0),
          limits_(is_static_          ? player.shallowest_limits()
                  : options.nodes > 0 ? player.node_limits(options.nodes)
                                      : Limits{.depth = options.depth, .movetime = options.movetime}),
          format_(&format),
          compression_(compression),
          nodes_(is_static_          ? 1
                 : options.nodes > 0 ? options.nodes
                                     : 5000),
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
    struct ChunkTotals {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
        std::uint64_t nodes = 0;
        double search_seconds = 0;
    };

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
            if (!nearby[i - 1].unpack().leads_to(nearby[i].unpack())) return first + i - 1;
        }
        return first;
    }

    /// Nothing if an outside engine gives no score, as many do for a forced move.
    std::optional<int> score_of(Agent<Chess>& agent, const GameState<Chess>& game, const Limits& limits,
                                ChunkTotals& totals) const {
        if (Chess::count_moves(game.position()) == 0)
            return reward(game.outcome().result, game.side_to_move()) * win_score;
        if (const auto score = is_static_ ? agent.static_score(game.position()) : std::nullopt) return score;
        const Decision<Chess> decision = agent.choose({game, limits});
        if (limits.stopped()) throw Interrupted{};
        totals.nodes += decision.nodes;
        return !is_outside_engine_ || decision.has_score() ? std::optional(decision.score) : std::nullopt;
    }

    void score_chunk(std::uint64_t chunk, Agent<Chess>& agent, const std::atomic<bool>* stop,
                     ByteWriter& result) const {
        Limits limits = limits_;
        limits.stop = stop;
        const std::uint64_t first = start_of(chunk);
        std::vector<ScoredPosition> positions;
        for (const StoredPosition& packed : input_->positions.read(first, start_of(chunk + 1) - first))
            positions.push_back(packed.unpack());

        ChunkTotals totals{positions.size()};
        agent.new_game(chunk);
        GameState<Chess> game;
        const Stopwatch watch;
        for (ScoredPosition& scored : positions) {
            game.reset(scored.position);
            const std::optional<int> score = score_of(agent, game, limits, totals);
            scored.has_score = score.has_value();
            scored.score = static_cast<std::int16_t>(score.value_or(0));
        }
        totals.search_seconds = watch.seconds();

        const auto encoder = format_->encoder();
        std::string bytes;
        for (const ScoredPosition& scored : positions)
            totals.written += scored.has_score && encoder->add(scored, bytes) ? 1 : 0;
        encoder->flush(bytes);
        result.write(totals);
        result.write_list(compressed(std::move(bytes), compression_));
    }

    StepReport step(StepContext& context) override {
        agents_.resize(context.workers());
        const auto chunk = [&](std::size_t index, int worker, ByteWriter& result) {
            in_context("player " + quote(player_.name), [&] {
                auto& agent = agents_[worker];
                if (!agent)
                    agent = player_.make_agent({.hash_bytes = hash_bytes_for(nodes_), .stop = context.stop_flag()});
                score_chunk(chunks_done_ + index, *agent, context.stop_flag(), result);
            });
        };
        StepReport report;
        std::string all_bytes;
        std::string bytes;
        for (const Bytes& result :
             context.run_chunks(std::min<std::uint64_t>(chunks_in_a_step_, chunks_left()), chunk)) {
            ByteReader reader(result);
            const auto totals = reader.read<ChunkTotals>();
            reader.read_list(bytes);
            all_bytes += bytes;
            report.positions += totals.written;
            own_.newly_done += totals.read;
            own_.nodes += totals.nodes;
            own_.search_seconds += totals.search_seconds;
            ++chunks_done_;
        }
        if (progress().positions + report.positions == 0)
            fail("player {} gives no scores for its moves", quote(player_.name));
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
    Player<Chess> player_;
    bool is_outside_engine_;
    bool is_static_;
    Limits limits_;
    const PositionFormat* format_;
    Compression compression_;
    /// About what a position costs.
    std::size_t nodes_;
    std::size_t chunk_size_;
    std::size_t chunks_in_a_step_;
    std::vector<std::unique_ptr<Agent<Chess>>> agents_;

    std::uint64_t chunks_done_ = 0;
    /// Since this object was made.
    RescoreProgress own_{};
};

void check_rescore_options(const PlayerSpec& player, const ConversionOptions& conversion,
                           const RescoreOptions& options) {
    player.require_scores(Chess::name);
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
