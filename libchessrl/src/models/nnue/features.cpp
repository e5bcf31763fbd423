#include <fmt/ranges.h>

#include <chessrl/core/settings.hpp>
#include <chessrl/models/nnue/features.hpp>

#include <algorithm>

namespace chessrl {

KingBuckets::KingBuckets(std::vector<int> table) {
    if (table == std::vector{0}) return;
    if (table.size() != 32 && table.size() != 64)
        fail("king_buckets lists {} numbers; give 64, or 32 for a mirrored board, or a single 0 for none",
             table.size());
    const auto [lowest, highest] = std::ranges::minmax(table);
    if (lowest < 0) fail("king_buckets has the negative number {}", lowest);
    for (int bucket = 0; bucket < highest; ++bucket) {
        if (std::ranges::count(table, bucket) == 0) fail("king_buckets has no square in bucket {}", bucket);
    }
    count_ = highest + 1;
    table_ = std::move(table);
}

KingBuckets KingBuckets::parse(std::string_view text) {
    std::vector<int> table;
    Setting("king_buckets", table, 0, max_count - 1, "").assign(text);
    return KingBuckets(table);
}

std::string KingBuckets::text() const { return empty() ? "0" : fmt::format("{}", fmt::join(table_, ",")); }

void KingBuckets::check_game(const PieceSquares& encoding) const {
    if (!empty() && encoding.game() != "chess") fail("king buckets apply only to chess, not to {}", encoding.game());
}

const SparseBatch& KingBuckets::apply(const SparseBatch& views) const {
    thread_local SparseBatch bucketed;
    bucketed = views;
    for (std::size_t row = 0; row < views.rows(); ++row) {
        const std::span features(bucketed.columns.begin() + views.offsets[row],
                                 bucketed.columns.begin() + views.offsets[row + 1]);
        const auto king =
            std::ranges::find_if(features, [](std::uint32_t feature) { return feature - first_king_input < 64; });
        const auto [bucket, flip] = choose(king != features.end() ? *king - first_king_input : 0);
        for (std::uint32_t& feature : features) feature = bucket * inputs + (feature ^ flip);
    }
    return bucketed;
}

std::span<const std::uint32_t> output_buckets(const Encoding& encoding, const SparseBatch& boards,
                                              std::size_t buckets) {
    thread_local std::vector<std::uint32_t> chosen;
    chosen.assign(boards.rows() / encoding.views, 0);
    for (std::size_t i = 0; buckets > 1 && i < chosen.size(); ++i) {
        const std::size_t pieces = boards.offsets[i * encoding.views + 1] - boards.offsets[i * encoding.views];
        chosen[i] = static_cast<std::uint32_t>(output_bucket(pieces, encoding.pieces.max_pieces(), buckets));
    }
    return chosen;
}

Var relation_logits(GradGraph& graph, const Encoding& encoding, const SparseBatch& boards, const Parameter& early,
                    const Parameter& late) {
    const Relations relations = encoding.pieces.relations();
    const std::size_t positions = boards.rows() / encoding.views;
    const std::size_t width = 2 * relations.size;
    thread_local std::vector<float> counts;
    thread_local std::vector<float> earliness;
    counts.assign(positions * width, 0);
    earliness.resize(positions);
    for (std::size_t i = 0; i < positions; ++i) {
        const std::size_t row = i * encoding.views;
        const std::span movers_view(boards.columns.begin() + boards.offsets[row],
                                    boards.columns.begin() + boards.offsets[row + 1]);
        const int stage = relations.count(encoding.pieces.piece_sets(movers_view), &counts[i * width]);
        earliness[i] = static_cast<float>(stage) / first_stage;
    }
    const Var x = graph.constant(counts, {positions, width});
    const Var at_start = matmul(x, graph.parameter(early));
    const Var at_end = matmul(x, graph.parameter(late));
    const Var share = graph.constant(earliness, at_end.shape);
    return at_end + (at_start - at_end) * share;
}

}  // namespace chessrl
