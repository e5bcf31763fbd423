#include <fmt/ranges.h>

#include <chessrl/core/settings.hpp>
#include <chessrl/models/nnue/detail/features.hpp>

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

KingBuckets KingBuckets::with_mirroring() const {
    if (mirrored()) return *this;
    std::vector<int> half(32);
    for (int square = 0; !empty() && square < 64; ++square) {
        if (table_[square] != table_[square ^ 7])
            fail("a mirrored board needs the same king buckets on both halves; or list only the 32 of files a to d");
        if (square % 8 < 4) half[square / 8 * 4 + square % 8] = table_[square];
    }
    return KingBuckets(half);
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

Var tuple_logits(const Encoding& encoding, const SparseBatch& boards, const Var& weights) {
    const Tuples& tuples = encoding.pieces.tuples();
    const std::size_t positions = boards.rows() / encoding.views;
    const std::size_t phases = weights.shape[1];
    thread_local SparseBatch picked;
    thread_local std::vector<float> shares;
    thread_local std::vector<std::int16_t> indices;
    picked.clear();
    picked.columns.resize(positions * tuples.size());
    shares.assign(positions * phases, 0);
    indices.resize(tuples.size());
    isa::run([&, &rows = picked, share = shares.data(), index = indices.data(), count = tuples.size()] {
        for (std::size_t i = 0; i < positions; ++i) {
            const std::uint32_t first = boards.offsets[i * encoding.views];
            const std::uint32_t pieces = boards.offsets[i * encoding.views + 1] - first;
            std::fill_n(index, count, 0);
            for (const std::size_t feature : std::span(boards.columns).subspan(first, pieces)) {
                const std::int16_t* digits = tuples.digits().data() + feature * count;
                for (std::size_t tuple = 0; tuple < count; ++tuple)
                    index[tuple] = static_cast<std::int16_t>(index[tuple] + digits[tuple]);
            }
            for (std::size_t tuple = 0; tuple < count; ++tuple)
                rows.columns[i * count + tuple] = tuples.starts()[tuple] + index[tuple];
            rows.offsets.push_back(static_cast<std::uint32_t>((i + 1) * count));
            const auto [phase, next_share] = Tuples::blend(pieces, encoding.pieces.max_pieces(), phases);
            share[i * phases + phase] = static_cast<float>(256 - next_share) / 256;
            share[i * phases + phase + 1] = static_cast<float>(next_share) / 256;
        }
    });
    GradGraph& graph = *weights.graph;
    const Var by_phase = matmul(sparse_input(graph, picked, tuples.entries()), weights);
    return sum(by_phase * graph.constant(shares, by_phase.shape), 1);
}

RelationInputs::RelationInputs(GradGraph& graph, const Encoding& encoding, const SparseBatch& boards, Uses uses) {
    const Relations relations = encoding.pieces.relations();
    const std::size_t positions = boards.rows() / encoding.views;
    const std::size_t width = uses.unit_sums ? relations.full_size : 0;
    thread_local std::array<std::vector<float>, 4> buffers;
    auto& [own, sums, differences, earliness] = buffers;
    own.resize(positions * 2 * relations.size);
    sums.resize(positions * width);
    differences.resize(positions * width);
    earliness.resize(positions);
    thread_local std::vector<std::uint32_t> set_of;
    set_of.resize(positions);
    set_of_ = set_of;
    thread_local SparseBatch found_patterns;
    found_patterns.clear();
    RelationCounts counts;
    counts.lists_patterns = uses.pattern_logits;
    SparseBatch& patterns = found_patterns;
    isa::run([&, own = own.data(), sums = sums.data(), differences = differences.data(), earliness = earliness.data()] {
        for (std::size_t i = 0; i < positions; ++i) {
            const std::size_t row = i * encoding.views;
            const std::span movers_view(boards.columns.begin() + boards.offsets[row],
                                        boards.columns.begin() + boards.offsets[row + 1]);
            relations.count(encoding.pieces.piece_sets(movers_view), counts);
            for (std::size_t index = 0; index < relations.size; ++index) {
                own[2 * i * relations.size + index] = counts.of[index][white];
                own[(2 * i + 1) * relations.size + index] = counts.of[index][black];
            }
            for (std::size_t index = 0; index < width; ++index) {
                sums[i * width + index] = static_cast<float>(counts.of[index][white] + counts.of[index][black]);
                differences[i * width + index] = static_cast<float>(counts.of[index][white] - counts.of[index][black]);
            }
            patterns.columns.insert(patterns.columns.end(), counts.patterns.begin(),
                                    counts.patterns.begin() + counts.patterns_found);
            patterns.end_row();
            set_of[i] = related_set(movers_view.size());
            earliness[i] = static_cast<float>(counts.phase) / opening_phase;
        }
        patterns.values.resize(patterns.columns.size());
        for (std::size_t entry = 0; entry < patterns.columns.size(); ++entry) {
            patterns.values[entry] = patterns.columns[entry] % 2 == white ? 1 : -1;
            patterns.columns[entry] /= 2;
        }
    });
    counts_ = graph.constant(own, {positions, 2 * relations.size});
    earliness_ = graph.constant(earliness, {positions, 1});
    if (uses.pattern_logits) patterns_ = sparse_input(graph, patterns, relations.patterns);
    if (!uses.unit_sums) return;
    sums_ = graph.constant(sums, {positions, width});
    differences_ = graph.constant(differences, {positions, width});
}

Var RelationInputs::tapered(const Var& at_start, const Var& at_end) const {
    return at_end + (at_start - at_end) * earliness_;
}

Var RelationInputs::pattern_logits(const Var& weights) const {
    const Var sums = matmul(patterns_, weights);
    const Var at_start = slice(sums, 0, 1);
    return tapered(at_start, slice(sums, 1, 1));
}

Var RelationInputs::logits(const Parameter& early, const Parameter& late) const {
    const Var at_start = matmul(counts_, counts_.graph->parameter(early));
    return tapered(at_start, matmul(counts_, counts_.graph->parameter(late)));
}

Var RelationInputs::unit_sums(const Var& weights, const Var& bias) const {
    const std::size_t half = weights.size() / 2;
    const Shape shape{weights.shape[0] / 2, weights.shape[1]};
    const Var flat = reshape(weights, {1, weights.size()});
    const Var for_own = reshape(slice(flat, 0, half), shape);
    const Var for_opponent = reshape(slice(flat, half, half), shape);
    const auto own_set = [&](const Var& all) { return select_bucket(all, related_sets, set_of_); };
    const Var shared = own_set(dense(sums_, combine(0.5F, for_own, 0.5F, for_opponent), bias));
    const Var lead = own_set(matmul(differences_, combine(0.5F, for_own, -0.5F, for_opponent)));
    const Var of_mover = shared + lead;
    return concat(of_mover, shared - lead);
}

}  // namespace chessrl
