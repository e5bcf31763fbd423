#pragma once

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

// What an efficiently updatable network reads from a position beside its piece-squares.

namespace chessrl {

/// Gives the first layer a set of weights for each region in which the viewer's own king may stand. Only chess has
/// them.
class KingBuckets {
public:
    static constexpr int max_count = 64;
    /// The inputs of one bucket, and the first of them that is the viewer's king.
    static constexpr std::uint32_t inputs = 768;
    static constexpr std::uint32_t first_king_input = 320;

    /// None: one set of weights serves all positions.
    KingBuckets() = default;
    /// Takes a bucket for each of the king's 64 squares, as its own side sees them. 32 numbers are for files a to d,
    /// rank by rank, and mean that the board is mirrored whenever the king stands on files e to h. A single 0 means
    /// none. Throws unless the buckets are numbered from 0 with no gap.
    explicit KingBuckets(std::vector<int> table);
    /// From such numbers with commas between them.
    static KingBuckets parse(std::string_view text);

    /// The same buckets on a mirrored board. Throws if a table of 64 squares differs between the board's halves.
    [[nodiscard]] KingBuckets with_mirroring() const;

    [[nodiscard]] bool empty() const { return table_.empty(); }
    [[nodiscard]] bool mirrored() const { return table_.size() == 32; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] const std::vector<int>& table() const { return table_; }
    [[nodiscard]] std::string text() const;
    /// Throws if there are buckets and the game is not chess.
    void check_game(const PieceSquares& encoding) const;

    /// With the king on this square, feature f becomes the input `bucket * inputs + (f ^ flip)`.
    struct Choice {
        std::uint32_t bucket;
        std::uint32_t flip;
    };
    [[nodiscard]] Choice choose(std::uint32_t king) const {
        if (!mirrored()) return {empty() ? 0 : static_cast<std::uint32_t>(table_[king]), 0};
        const std::uint32_t flip = king % 8 > 3 ? 7 : 0;
        return {static_cast<std::uint32_t>(table_[king / 8 * 4 + (king % 8 ^ flip)]), flip};
    }

    /// Rows of piece-squares as such inputs, valid until this thread's next call. A row without a king has it on a1.
    [[nodiscard]] const SparseBatch& apply(const SparseBatch& views) const;

    bool operator==(const KingBuckets&) const = default;

private:
    std::vector<int> table_;
    std::size_t count_ = 1;
};

inline constexpr int max_output_buckets = 32;

/// Which of `buckets` outputs serves a position with this many pieces. In chess it is (pieces - 2) / ceil(32 /
/// buckets).
constexpr std::size_t output_bucket(std::size_t pieces, std::size_t max_pieces, std::size_t buckets) {
    const std::size_t pieces_per_bucket = (max_pieces + buckets - 1) / buckets;
    return pieces < 2 ? 0 : std::min((pieces - 2) / pieces_per_bucket, buckets - 1);
}

/// The same for each position of a batch of piece-squares, valid until this thread's next call.
std::span<const std::uint32_t> output_buckets(const Encoding& encoding, const SparseBatch& boards, std::size_t buckets);

/// [positions, 1]: the sum of the entries that the `Tuples` of the mover's view pick from `weights` [entries, phases].
Var tuple_logits(const Encoding& encoding, const SparseBatch& boards, const Var& weights);

/// Related units have a set of weights for the game at large, and a second one for endings, which they would otherwise
/// neglect for being rare.
inline constexpr std::size_t related_sets = 2;
constexpr std::uint32_t related_set(std::size_t pieces) { return pieces <= 6 ? 1 : 0; }

/// The relations of a batch of piece-squares, as constants of a graph.
class RelationInputs {
public:
    /// What is needed beside `logits`.
    struct Uses {
        bool unit_sums = false;
        bool pattern_logits = false;
    };

    RelationInputs(GradGraph& graph, const Encoding& encoding, const SparseBatch& boards, Uses uses);

    /// [positions, 1]: the counts of the mover's and the other side's relations, without the finer ones, each times a
    /// weight that moves from `early` to `late` as the pieces come off.
    [[nodiscard]] Var logits(const Parameter& early, const Parameter& late) const;
    /// [positions, 2 * units]: for the mover and then the other side, `bias` plus the counts of its own and then its
    /// opponent's relations times `weights` [2 * all relations, related_sets * units], in the position's own set.
    [[nodiscard]] Var unit_sums(const Var& weights, const Var& bias) const;
    /// [positions, 1]: the worth of the mover's patterns less that of the other side's. It moves in the same way from
    /// the first column of `weights` [patterns, 2] to the second.
    [[nodiscard]] Var pattern_logits(const Var& weights) const;

private:
    [[nodiscard]] Var tapered(const Var& at_start, const Var& at_end) const;

    /// The two sides' counts added, and the mover's less the other side's. Both views' units follow from these with
    /// half the multiplications.
    Var sums_;
    Var differences_;
    /// Each side's own, without the finer ones.
    Var counts_;
    Var earliness_;
    SparseVar patterns_{};
    /// Valid until this thread makes its next `RelationInputs`.
    std::span<const std::uint32_t> set_of_;
};

}  // namespace chessrl
