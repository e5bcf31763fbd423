#include <chessrl/data/conversion.hpp>

#include <deque>

#include "data/repeats.hpp"
#include "data/shuffle.hpp"

namespace chessrl {
namespace {

using Order = ConversionOptions::Order;
using PositionSink = std::function<void(const ScoredPosition&)>;

/// Ends the reading when enough positions have been kept.
struct LimitReached {};

void describe_position(const ScoredPosition& scored, PositionSummary& summary) {
    const int outcome = reward(scored.result, scored.mover());
    const int size = std::abs(scored.score);
    const bool is_mate = size >= ScoredPosition::least_mate_score;
    ++summary.positions;
    ++(scored.has_result() ? summary.results[outcome + 1] : summary.only_score);
    summary.only_result += scored.has_score ? 0 : 1;
    summary.in_check += scored.must_respond() ? 1 : 0;
    summary.with_move += scored.move ? 1 : 0;
    summary.captures += scored.move && Chess::is_noisy(scored.position, *scored.move) ? 1 : 0;
    summary.mates += is_mate ? 1 : 0;
    summary.score_sum += is_mate ? 0 : size;
    summary.piece_sum += scored.piece_count();
    if (outcome == 0 || size < PositionSummary::clear_score) return;
    ++summary.decided;
    summary.foreseen += outcome * scored.score > 0 ? 1 : 0;
}

class Conversion {
public:
    /// With a `sink`, the output is checked and not written.
    Conversion(const ConversionOptions& options, std::filesystem::path temporary_folder, PositionSink sink)
        : options_(options), temporary_folder_(std::move(temporary_folder)), sink_(std::move(sink)) {
        options.reading.moves.validate();
        if (options.reading.filter.skip_captures && !is_chess())
            fail("the positions of {} come without their moves, so --skip-captures cannot apply", options.reading.game);
        const bool writes = !options.out.empty();
        if (!writes && options.order != Order::as_given) fail("to shuffle or interleave, give --out FILE");
        const bool formats_output = options.formats_output();
        files_ = list_position_files(options.inputs, options.reading.notes, formats_output ? nullptr : options.format);
        for (PositionFile& file : files_) {
            if (file.format == nullptr) file.format = options.format;
        }
        check_views_apply(files_, options.reading.views);
        if (writes) open_output(output_format(options.out, formats_output ? options.format : nullptr));
    }

    PositionSummary run() {
        try {
            const PositionSink kept = [&](const ScoredPosition& scored) { keep(scored); };
            if (options_.order != Order::shuffled) {
                read_once(kept);
            } else {
                is_chess() ? shuffle<StoredPosition>(kept) : shuffle<StoredText>(kept);
            }
        } catch (const LimitReached&) {  // NOLINT(bugprone-empty-catch): the rest is not wanted
        }
        while (!inputs_.empty()) close_input();
        summary_.left_out.positions += summary_.repeats;
        if (summary_.positions == 0) refuse_empty_result();
        if (output_) output_->commit(options_.force);
        if (output_ && options_.reading.notes) note_stand_ins();
        return summary_;
    }

private:
    [[nodiscard]] bool is_chess() const { return options_.reading.game == Chess::name; }

    void open_output(const PositionFormat& format) {
        check_format_holds(format, options_.reading.game);
        for (const PositionFile& file : files_) refuse_input_as_output(options_.out, {&file.path, 1});
        if (!options_.force) refuse_taken_name(options_.out);
        out_format_ = &format;
        if (!sink_) output_.emplace(options_.out, &format);
    }

    void note_stand_ins() const {
        const auto note = [&](std::uint64_t count, std::string_view lacking, std::string_view stand_in) {
            if (count == 0) return;
            options_.reading.notes(
                fmt::format("{} needs {} in each position, so {} got {}", out_format_->name, lacking, count, stand_in));
        };
        if (out_format_ == &viri_format) note(summary_.positions - summary_.with_move, "a move", "a stand-in");
        if (out_format_->content == Content::text) return;
        note(summary_.only_score, "a result", "a draw and a mark; other trainers must learn from the scores alone");
        note(summary_.only_result, "a score", "a zero and a mark; other trainers must learn from the results alone");
    }

    PositionInput& open_input_file(const PositionFile& file) { return inputs_.emplace_back(file, options_.reading); }

    void close_input() {
        inputs_.back().check_so_far();
        const LeftOut& left_out = inputs_.back().left_out();
        summary_.left_out.positions += left_out.positions;
        summary_.left_out.unscored += left_out.unscored;
        summary_.left_out.games += left_out.games;
        inputs_.pop_back();
    }

    void report(std::string_view doing, std::uint64_t count) const {
        constexpr std::uint64_t interval = 1 << 14;
        if (count % interval != 0) return;
        if (options_.reading.stop != nullptr && *options_.reading.stop) throw Interrupted{};
        if (options_.on_progress) options_.on_progress(doing, count);
    }

    void keep(const ScoredPosition& scored) {
        if (output_ && !output_->add(scored)) {
            ++summary_.left_out.positions;
            return;
        }
        if (sink_) sink_(scored);
        summary_.games += scored.move && !last_.leads_to(scored) ? 1 : 0;
        last_ = scored;
        describe_position(scored, summary_);
        report(output_ ? "written" : "read", summary_.positions);
        if (summary_.positions == options_.limit) throw LimitReached{};
    }

    void read_all(const PositionSink& sink) {
        for (const PositionFile& file : files_) {
            PositionInput& input = open_input_file(file);
            for (ScoredPosition scored; input.next(scored);) sink(scored);
            close_input();
        }
    }

    /// Gives the positions as they lie in the files, or interleaved, and with `unique` only the first of each.
    void read_once(const PositionSink& sink) {
        const auto read = options_.order == Order::interleaved ? &Conversion::interleave : &Conversion::read_all;
        if (!options_.unique) return (this->*read)(sink);
        RepeatFilter filter(memory_of_a_stage(), temporary_folder_, options_.reading.game);
        std::uint64_t count = 0;
        (this->*read)([&](const ScoredPosition& scored) {
            filter.add(scored);
            report("read", ++count);
        });
        filter.drain(summary_.repeats, [&](std::uint64_t compared) { report("compared", compared); }, sink);
    }

    [[nodiscard]] std::size_t memory_of_a_stage() const {
        return options_.memory_bytes / (options_.unique && options_.order == Order::shuffled ? 2 : 1);
    }

    template <class Record>
    void shuffle(const PositionSink& sink) {
        ExternalShuffle<Record> positions(memory_of_a_stage(), temporary_folder_, Random(options_.seed));
        std::uint64_t count = 0;
        read_once([&](const ScoredPosition& scored) {
            positions.add(scored);
            report("read", ++count);
        });
        positions.drain(sink);
    }

    /// How many positions the filters keep of each file.
    [[nodiscard]] std::vector<std::uint64_t> count_each() const {
        PositionReading quietly = options_.reading;
        quietly.notes = {};
        std::vector<std::uint64_t> counts;
        std::uint64_t total = 0;
        for (const PositionFile& file : files_) {
            if (!std::filesystem::is_regular_file(file.path))
                fail("interleaving reads each file twice, which {} does not allow", quote(file.path.string()));
            PositionInput input(file, quietly);
            counts.push_back(0);
            for (ScoredPosition scored; input.next(scored); report("counted", ++total)) ++counts.back();
        }
        return counts;
    }

    void interleave(const PositionSink& sink) {
        constexpr std::size_t max_open_files = 1000;
        if (files_.size() > max_open_files) fail("at most {} files can be interleaved; shuffle them", max_open_files);
        std::vector<std::uint64_t> left = count_each();
        std::vector<ScoredPosition> upcoming(files_.size());
        const auto advance = [&](std::size_t file) {
            if (inputs_[file].next(upcoming[file]) != (left[file] > 0))
                fail("{} has changed since it was counted", quote(files_[file].path.string()));
        };
        for (std::size_t file = 0; file < files_.size(); ++file) {
            open_input_file(files_[file]);
            advance(file);
        }
        Random random(options_.seed);
        for (PileDraw piles(left); !piles.empty();) {
            const std::size_t file = piles.draw(random);
            for (bool same_game = true; same_game;) {
                // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `advance` overwrites it
                const ScoredPosition scored = upcoming[file];
                sink(scored);
                piles.take(file);
                --left[file];
                advance(file);
                same_game = left[file] > 0 && scored.leads_to(upcoming[file]);
            }
        }
    }

    /// Counting may find nothing. But an empty output is of no use, and games without scores are the wrong input.
    void refuse_empty_result() const {
        const LeftOut& left_out = summary_.left_out;
        if (left_out.positions == 0 && left_out.unscored > 0)
            fail(
                "no position has a score; text needs a score or a result after each FEN, and PGN needs comments such "
                "as [%eval 0.31] or {{+0.31/12}}");
        if (out_format_ != nullptr)
            fail("there is no position to write: {} were skipped, and {} games", left_out.positions, left_out.games);
    }

    const ConversionOptions& options_;
    std::filesystem::path temporary_folder_;
    PositionSink sink_;
    std::vector<PositionFile> files_;
    /// Those that are open.
    std::deque<PositionInput> inputs_;
    const PositionFormat* out_format_ = nullptr;
    std::optional<PositionOutput> output_;
    ScoredPosition last_;
    PositionSummary summary_;
};

}  // namespace

PositionSummary convert_positions(const ConversionOptions& options) {
    if (!options.out.empty())
        return convert_positions(options, std::filesystem::absolute(options.out).parent_path(), {});
    return convert_positions(options, options.unique ? std::filesystem::temp_directory_path() : "", {});
}

PositionSummary convert_positions(const ConversionOptions& options, const std::filesystem::path& temporary_folder,
                                  const PositionSink& sink) {
    return Conversion(options, temporary_folder, sink).run();
}

}  // namespace chessrl
