#pragma once

#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/data/detail/move_filter.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/learn/supervised/detail/spool.hpp>

#include <unordered_set>

namespace chessrl {

struct DataOptions {
    MoveFilter moves{};
    /// If above 0, reading stops when this many games are kept.
    std::uint64_t max_games = 0;
    /// About this share of the games is set aside. If it is above 0 and there are two games, each part gets one.
    double validation = 0;
    /// Only games whose split key is below this are set aside, if there is any such game. See
    /// `DataSet::least_training_key`.
    std::uint64_t unseen_below = UINT64_MAX;
    std::size_t memory_bytes = std::size_t{1} << 30;
};

/// A position of a game, and what came of it.
template <Game G>
struct Sample {
    typename G::Position position;
    typename G::Move move;
    Result result;
};

/// The positions of distinct games, split by game into two parts. A position is stored as the move that led to it, and
/// is played again when it is asked for.
///
/// Each game has a split key, a hash of its start and moves, and the games with the lowest keys are for validation. So
/// a game stays on its side whatever the seed and the other games are.
class DataSet {
public:
    enum Part : std::uint8_t { training, validation };

    struct Counts {
        std::uint64_t games = 0;
        std::uint64_t positions = 0;
        /// The positions whose game has a result.
        std::uint64_t results = 0;
    };

    /// Games with the same start and moves count once. Throws if no game is left.
    template <Game G>
    static DataSet read(RecordFiles& files, const DataOptions& options = {}) {
        DataSet data(options);
        GameFilter filter(options);
        GameState<G> game;
        while (const RawRecord* record = filter.wants_more() ? files.next(game) : nullptr) {
            const Sides sides = options.moves.sides(*record);
            if (filter.keeps(*record, sides, game.earlier(), G::hash(game.position())))
                data.add(game, record->result, sides, filter.kept() - 1);
        }
        data.finish(filter, files);
        return data;
    }

    /// `G` must be the game that was read. Any thread may call this, each with its own `scratch`.
    template <Game G>
    Sample<G> sample(Part part, std::uint64_t index, Bytes& scratch) const {
        static const typename G::Position usual_start = G::start();
        auto [bytes, to_skip] = locate(part, index, scratch);
        ByteReader in(bytes);
        Sample<G> sample{usual_start, {}, in.read<Result>()};
        const auto sides = in.read<Sides>();
        if (in.read<bool>()) std::memcpy(&sample.position, in.take(1, sizeof sample.position), sizeof sample.position);
        while (true) {
            sample.move = in.read<typename G::Move>();
            if (sides[G::side_to_move(sample.position)] && to_skip-- == 0) return sample;
            sample.position = G::play(sample.position, sample.move);
        }
    }

    /// No game below this split key is trained on. A model records it, so that a run which starts from that model
    /// validates only on games that are new to it.
    [[nodiscard]] std::uint64_t least_training_key() const { return least_training_key_; }
    /// Whether the split key of every validation game is below this one.
    [[nodiscard]] bool validates_only_below(std::uint64_t key) const;
    /// Splits the games again: those whose split key is below `key` are for validation.
    void split_at(std::uint64_t key);

    [[nodiscard]] const Counts& counts(Part part) const { return counts_[part]; }
    /// Of the kept games' positions and results, so it does not depend on how the files are written.
    [[nodiscard]] const std::string& sha256() const { return sha256_; }
    /// What was read, left out and kept, as a line for the user.
    [[nodiscard]] const std::string& summary() const { return summary_; }

private:
    /// Whether White's moves are learned from, and whether Black's are.
    using Sides = std::array<bool, 2>;

    /// Decides which games to keep.
    class GameFilter {
    public:
        explicit GameFilter(DataOptions options) : options_(std::move(options)) {}

        [[nodiscard]] bool wants_more() const { return options_.max_games == 0 || kept() < options_.max_games; }
        /// Takes the hashes of a game's positions.
        bool keeps(const RawRecord& record, Sides sides, std::span<const std::uint64_t> earlier, std::uint64_t last);
        [[nodiscard]] std::uint64_t kept() const { return seen_.size(); }

        Sha256 hash;
        /// The split key of each game that was kept.
        std::vector<std::uint64_t> keys;
        std::uint64_t empty = 0;
        std::uint64_t underrated = 0;
        std::uint64_t repeated = 0;

    private:
        DataOptions options_;
        std::unordered_set<std::uint64_t> seen_;
    };

    /// Consecutive moves of one game, few enough to play again quickly.
    struct Stretch {
        std::uint64_t address;
        /// The index of its first position in its part.
        std::uint64_t first;
        std::uint32_t game;
        std::uint16_t bytes;
        /// Its moves that are learned from.
        std::uint8_t plies;
        bool has_result;
    };
    static constexpr std::size_t stretch_plies = 128;

    explicit DataSet(const DataOptions& options) : options_(options), spool_(options.memory_bytes) {}

    template <Game G>
    void add(const GameState<G>& game, Result result, Sides sides, std::uint64_t number) {
        static const typename G::Position usual_start = G::start();
        static_assert(4 + sizeof usual_start + stretch_plies * sizeof(typename G::Move) <= UINT16_MAX);
        auto position = game.start();
        Bytes bytes;
        for (std::span rest = game.moves(); !rest.empty();) {
            const std::span moves = rest.first(std::min(rest.size(), stretch_plies));
            rest = rest.subspan(moves.size());
            bytes.clear();
            ByteWriter out(bytes);
            out.write(result);
            out.write(sides);
            bool stored = true;
            if constexpr (std::equality_comparable<typename G::Position>) stored = position != usual_start;
            out.write(stored);
            if (stored) out.write(position);
            std::memcpy(out.extend(moves.size_bytes()), moves.data(), moves.size_bytes());
            std::size_t plies = moves.size();
            if (!rest.empty() || !sides[white] || !sides[black]) {
                for (const auto move : moves) {
                    plies -= sides[G::side_to_move(position)] ? 0 : 1;
                    position = G::play(position, move);
                }
            }
            if (plies == 0) continue;
            stretches_[training].push_back({spool_.append(bytes), 0, static_cast<std::uint32_t>(number),
                                            static_cast<std::uint16_t>(bytes.size()), static_cast<std::uint8_t>(plies),
                                            result != Result::unfinished});
        }
    }

    void finish(GameFilter& filter, const RecordFiles& files);
    [[nodiscard]] std::uint64_t split_key_for_options() const;
    /// A position's stretch, and how many of its moves that are learned from come before that position.
    std::pair<std::span<const std::byte>, std::size_t> locate(Part part, std::uint64_t index, Bytes& scratch) const;

    DataOptions options_;
    Spool spool_;
    std::array<std::vector<Stretch>, 2> stretches_;
    std::array<Counts, 2> counts_;
    /// The split key of each game.
    std::vector<std::uint64_t> keys_;
    std::uint64_t least_training_key_ = 0;
    std::string sha256_;
    std::string summary_;
};

}  // namespace chessrl
