#pragma once

#include <chessrl/backend/detail/buffer.hpp>
#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/core/detail/executor.hpp>
#include <chessrl/games/game.hpp>

#include <atomic>
#include <functional>
#include <map>

namespace chessrl {

/// A board that a learner shows to those who watch, in the game's own notation.
struct BoardEvent {
    enum class Kind : std::uint8_t { game, thinking };

    Kind kind;
    /// `moves` lead from here to the game's position, or to the one that a search is thinking about.
    std::string start;
    std::vector<std::string> moves;
    std::string position;
    /// White's expected result there, from -1 to 1.
    double value;
    /// The best line from there, if a search has one.
    std::vector<std::string> expected{};

    template <Game G>
    static BoardEvent of(Kind kind, typename G::Position position, std::span<const typename G::Move> moves,
                         double value, std::span<const typename G::Move> expected = {}) {
        const auto follow = [&](auto line, std::vector<std::string>& texts) {
            for (const auto move : line) {
                texts.push_back(G::format_move(position, move));
                position = G::play(position, move);
            }
        };
        BoardEvent event{kind, G::format_position(position), {}, {}, value};
        follow(moves, event.moves);
        event.position = G::format_position(position);
        follow(expected, event.expected);
        return event;
    }
};

using BoardObserver = std::function<void(const BoardEvent&)>;

/// Totals of the chunks so far, on all ranks. docs/clusters.md predicts from them how a run scales.
struct ChunkCosts {
    std::uint64_t chunks = 0;
    /// In chunks, and in the longest one of each call.
    double seconds = 0;
    double longest_seconds = 0;
    /// In this process, on adding up buffers.
    double sum_seconds = 0;
    /// Of the results, of the buffers that were added up, and of their sums.
    std::uint64_t result_bytes = 0;
    std::uint64_t part_bytes = 0;
    std::uint64_t sum_bytes = 0;
};

/// Gives each chunk a rank, so that the ranks' totals of these costs are about even: the dearest first, each to the
/// rank with the least so far (Graham).
std::vector<int> share_out(std::span<const double> costs, int ranks);

/// What the run driver lends to a learner: a way to run work in parallel, and to be watched.
class StepContext {
public:
    /// `worker` is below `workers()`, and no two running chunks share one, so it may select scratch memory.
    using Chunk = std::function<void(std::size_t index, int worker, ByteWriter& result)>;
    /// One that may also give a buffer, such as a gradient. That is copied when the chunk returns.
    using SummedChunk = std::function<const Buffer*(std::size_t index, int worker, ByteWriter& result)>;

    explicit StepContext(Executor& executor, const std::atomic<bool>* stop = nullptr, BoardObserver on_board = {},
                         Cluster* cluster = nullptr)
        : executor_(&executor), stop_(stop), on_board_(std::move(on_board)), cluster_(cluster) {}

    /// Runs chunks 0 to count - 1 and gives their results in that order, valid until the next call. Lower chunks start
    /// first. A chunk must not change the learner, and its result must depend on its index and not on its thread or
    /// rank. May throw `Interrupted`, so a learner changes its state only after its last call.
    std::span<const Bytes> run_chunks(std::size_t count, const Chunk& chunk);
    /// The same, and sets `sum` to `share` times each of the chunks' buffers, added in their order. The threads and
    /// ranks each add up a slice, so no buffer goes to every rank.
    std::span<const Bytes> sum_chunks(std::size_t count, const SummedChunk& chunk, float share, Buffer& sum);
    /// For an update that is too short to afford copies of its gradient. There is a chunk for each of the `shards`,
    /// which adds its gradient to that buffer in place. They must be zero at the start, and are zero again if it
    /// throws.
    std::span<const Bytes> run_shards(std::span<Buffer> shards, const Chunk& chunk);
    /// What follows that. The threads add the shards into the first one, in their order and a slice at a time, and call
    /// `use(first, count)` on each slice of the sum while it is in their cache. The other shards are left at zero. It
    /// is never interrupted.
    void add_shards(std::span<Buffer> shards, const std::function<void(std::size_t first, std::size_t count)>& use);
    /// From inside chunk `index`: these floats of a device will follow what the chunk writes to its result, and any
    /// that it appended before. They stay on the device until all chunks have run, so no chunk waits for its losses.
    /// Call it before the backward pass, and a GPU has that to do while the host goes on.
    void append_to_result(std::size_t index, Backend& backend, std::initializer_list<Extent> extents);
    [[nodiscard]] int workers() const { return executor_->workers(); }
    [[nodiscard]] const ChunkCosts& costs() const { return costs_; }

    /// For a step that cannot be cut into chunks: threads that its kernels may share, and a check that may throw
    /// `Interrupted`.
    [[nodiscard]] Executor& executor() const { return *executor_; }
    void check_stop() const;
    /// The flag behind `check_stop`, or null. A chunk that can run for long passes it to its searches.
    [[nodiscard]] const std::atomic<bool>* stop_flag() const { return stop_; }
    void stop_on(const std::atomic<bool>* flag) { stop_ = flag; }

    /// Passes on the `BoardEvent` that `make()` gives, if anyone is watching. Not from inside a chunk.
    void show(const auto& make) const {
        if (on_board_) on_board_(make());
    }
    /// Whether anyone is. A chunk may then collect events, for the step to show afterwards.
    [[nodiscard]] bool is_watched() const { return static_cast<bool>(on_board_); }

private:
    /// What is known of a chunk in the last call.
    struct Slot {
        int rank = 0;
        double seconds = 0;
        bool has_part = false;
        /// Its buffer, if it ran here: on the host, or on a card where no other rank needs it.
        std::vector<float> part;
        std::optional<Buffer> part_on_card;
        /// The first `appended` of them are in use.
        std::vector<Readback> appendices;
        std::size_t appended = 0;
    };

    void run(std::size_t count, const SummedChunk& chunk);
    void run_here(std::span<const std::size_t> indices, const SummedChunk& chunk);
    void run_on_ranks(std::size_t count, const SummedChunk& chunk);
    void add_up(std::span<const float* const> parts, float share, std::size_t size);
    void add_up_on_card(std::size_t count, float share, Buffer& sum);
    void add_up_on_ranks(std::size_t count, float share, Buffer& sum);

    Executor* executor_;
    const std::atomic<bool>* stop_;
    BoardObserver on_board_;
    Cluster* cluster_;
    std::vector<Bytes> results_;
    std::vector<Slot> slots_;
    /// Running means of each chunk's seconds, for calls with each number of chunks. They pick ranks, never results.
    std::map<std::size_t, std::vector<double>> usual_seconds_;
    std::vector<Bytes> outgoing_;
    std::vector<float> sum_;
    ChunkCosts costs_;
};

}  // namespace chessrl
