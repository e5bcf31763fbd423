// Text with a FEN and a score, a result or both for each position. It is written as `FEN | score | result`, with the
// score in centipawns and both from White's view, and it is read in all the forms that docs/data.md lists.

#include <chessrl/core/detail/text.hpp>
#include <chessrl/data/detail/position_formats.hpp>

#include <cmath>
#include <deque>

#include "data/formats/text_records.hpp"
#include "data/formats/written_score.hpp"

namespace chessrl {
namespace {

bool means_unknown(std::string_view text) {
    constexpr std::array<std::string_view, 9> words{"", "-", "*", "?", "na", "n/a", "nan", "none", "null"};
    return std::ranges::count(words, lower_case(text)) > 0;
}

/// White's points, if the result is spelt as in PGN.
std::optional<double> points_in_pgn_words(std::string_view text) {
    if (text == "1-0") return 1;
    if (text == "0-1") return 0;
    if (text == "1/2-1/2" || text == "1/2") return 0.5;
    return std::nullopt;
}

/// The number that a result is written as, on any of the scales.
std::optional<double> result_number(std::string_view written) {
    std::string text(written);
    std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
    std::ranges::replace(text, ',', '.');
    if (const auto points = points_in_pgn_words(text)) return points;
    const std::optional<double> number = parse_real(text);
    return number == -1 || number == 0 || number == 0.5 || number == 1 || number == 2 ? number : std::nullopt;
}

/// A record's fields by their meaning. Each points into the record, or is null.
struct TextLabels {
    const std::string* score = nullptr;
    const std::string* mate = nullptr;
    const std::string* result = nullptr;
    const std::string* move = nullptr;
    /// The values that have no name, and whose form does not show what they are.
    std::vector<const std::string*> unnamed;

    explicit TextLabels(const TextRecord& record) {
        for (const auto& [role, text] : record.fields) {
            if (role != TextField::Role::unnamed) {
                const std::array slots{&score, &mate, &result, &move};  // in the order of the roles
                const std::string*& slot = *slots[static_cast<int>(role) - 1];
                if (slot == nullptr || means_unknown(*slot)) slot = &text;
            } else if (result == nullptr && points_in_pgn_words(text)) {
                result = &text;
            } else if (move == nullptr && text.size() >= 4 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                       text.find_first_of("12345678") != std::string::npos && !WrittenScore::parse(text)) {
                move = &text;
            } else {
                unnamed.push_back(&text);
            }
        }
    }

    [[nodiscard]] std::size_t count() const {
        return unnamed.size() + (score != nullptr || mate != nullptr ? 1 : 0) + (result != nullptr ? 1 : 0);
    }

    /// Gives the unnamed values the meanings that are left. Where both are, `result_first` decides.
    void place_unnamed(bool result_first) {
        if (count() > 2) fail("it has more values than a score and a result; name the columns in a header");
        for (const std::string* text : unnamed) {
            const bool has_score = score != nullptr || mate != nullptr;
            (result == nullptr && (result_first || has_score) ? result : score) = text;
        }
        unnamed.clear();
    }
};

/// What one line cannot show, and the first lines of a file do.
struct TextLayout {
    /// Whether the first unnamed value is the result.
    bool result_first = false;
    /// The numbers that stand for a loss and for a win. A draw lies halfway.
    double loss = 0;
    double win = 1;
    /// How many scores and results the first line has.
    std::size_t labels = 0;

    TextLayout() = default;
    explicit TextLayout(const std::deque<TextRecord>& sample) : labels(TextLabels(sample.front()).count()) {
        // By a value's place among the unnamed ones, how often it is something that no result is.
        std::array<int, 2> misfits{};
        std::size_t most_unnamed = 0;
        for (const TextRecord& record : sample) {
            const TextLabels own(record);
            if (own.count() != labels || own.count() != own.unnamed.size() || labels > 2) continue;
            most_unnamed = labels;
            for (std::size_t place = 0; place < labels; ++place)
                misfits[place] += result_number(*own.unnamed[place]) || means_unknown(*own.unnamed[place]) ? 0 : 1;
        }
        result_first = most_unnamed == 2 ? misfits[0] < misfits[1] : misfits[0] == 0;

        bool has_half = false;
        for (const TextRecord& record : sample) {
            TextLabels own(record);
            if (own.count() > 2) continue;
            own.place_unnamed(result_first);
            const std::optional<double> number = own.result != nullptr ? result_number(*own.result) : std::nullopt;
            has_half = has_half || (number == 0.5 && !points_in_pgn_words(*own.result));
            if (number == 2) win = 2;
            if (number == -1 || record.result_view == LabelView::mover) loss = -1;
        }
        if (has_half || win - loss > 2) {
            loss = 0;
            win = 1;
        }
    }
};

WrittenScore read_text_score(const TextLabels& labels) {
    if (labels.mate != nullptr && !means_unknown(*labels.mate)) {
        const std::optional<WrittenScore> moves = WrittenScore::parse(*labels.mate);
        if (!moves || moves->size != std::floor(moves->size))
            fail("the mate {} is not a number of moves", quote(*labels.mate));
        // Some files have a mate in 0 beside each ordinary score.
        if (moves->size > 0 || labels.score == nullptr || means_unknown(*labels.score))
            return {WrittenScore::Kind::mate_in_moves, moves->size, moves->negative};
    }
    const std::string& text = *labels.score;
    const std::optional<WrittenScore> score = WrittenScore::parse(text);
    // A point before three digits may as well separate thousands.
    const bool grouped = text.size() > 4 && text[text.size() - 4] == '.';
    if (!score || score->size != std::floor(score->size) || grouped)
        fail("the score {} is not a whole number of centipawns", quote(text));
    return *score;
}

class TextDecoder final : public PositionDecoder {
public:
    explicit TextDecoder(const DecoderInput& input)
        : records_(*input.in), left_out_(input.left_out), named_views_(input.views) {}

    bool next(ScoredPosition& scored) override {
        while (next_record()) {
            try {
                scored = position_of(record_);
            } catch (const Error& error) {
                fail("line {}: {}", record_.line, error.what());
            }
            if (scored.has_score || scored.has_result()) return true;
            ++left_out_->unscored;
        }
        return false;
    }

    [[nodiscard]] std::optional<Views> views() const override { return views_; }

private:
    bool next_record() {
        if (!std::exchange(has_sampled_, true)) read_sample();
        if (sample_.empty()) {
            if (sample_error_) throw Error(*sample_error_);
            return records_.next(record_);
        }
        record_ = std::move(sample_.front());
        sample_.pop_front();
        return true;
    }

    /// A game's positions share their result, so the sample must span many games. It ends early at a line such as
    /// `FEN | 35 | 0.5`, which settles everything. An error waits until the lines before it have been given out.
    void read_sample() {
        constexpr std::size_t sample_size = 4096;
        try {
            while (sample_.size() < sample_size && records_.next(record_)) {
                const TextLabels labels(sample_.emplace_back(record_));
                if (labels.unnamed.size() == 2 && *labels.unnamed[1] == "0.5") break;
            }
        } catch (const Error& error) {
            sample_error_ = error.what();
        }
        if (!sample_.empty()) layout_ = TextLayout(sample_);
    }

    ScoredPosition position_of(const TextRecord& record) {
        ScoredPosition scored{.position = chess::parse_fen(record.fen, false, chess::Chess960Rights::accept),
                              .result = Result::unfinished};
        TextLabels labels(record);
        if (!record.is_named && labels.count() != layout_.labels)
            fail("it has {} values after the FEN, and the first position has {}", labels.count(), layout_.labels);
        labels.place_unnamed(layout_.result_first);

        // Results from 0 to 2 are c-chess-cli's, which writes both values for the mover.
        const LabelView usual = layout_.win == 2 ? LabelView::mover : LabelView::white;
        views_ = named_views_.value_or(Views{record.score_view.value_or(usual), record.result_view.value_or(usual)});
        const Color mover = scored.position.side_to_move();
        const auto is_given = [](const std::string* text) { return text != nullptr && !means_unknown(*text); };
        scored.has_score = is_given(labels.score) || is_given(labels.mate);
        if (scored.has_score) scored.score = read_text_score(labels).for_mover(views_.scores, mover).value({});
        if (is_given(labels.result)) {
            if (layout_.loss < 0 && !named_views_ && !record.result_view)
                fail("results of -1, 0 and 1 may be for either side; give --view white or --view mover");
            scored.result = result_of(*labels.result, views_.results == LabelView::white ? white : mover);
        }
        if (is_given(labels.move)) {
            scored.move = in_context("its move", [&] {
                return chess::parse_move(scored.position, labels.move->substr(0, labels.move->find(' ')));
            });
        }
        return scored;
    }

    /// `side` is the one that numbers are for. The words of PGN are always for White.
    [[nodiscard]] Result result_of(const std::string& text, Color side) const {
        if (const auto points = points_in_pgn_words(text))
            return points == 0.5 ? Result::draw : win_for(points == 1 ? white : black);
        const std::optional<double> number = result_number(text);
        const double draw = (layout_.loss + layout_.win) / 2;
        if (number == layout_.win) return win_for(side);
        if (number == layout_.loss) return win_for(!side);
        if (number == draw) return Result::draw;
        fail("the result {} is not {}, {} or {}", quote(text), layout_.win, draw, layout_.loss);
    }

    TextRecords records_;
    LeftOut* left_out_;
    std::optional<Views> named_views_;
    Views views_;
    TextRecord record_;
    bool has_sampled_ = false;
    /// The first records, as far as they have not been given out, and the error that followed them.
    std::deque<TextRecord> sample_;
    std::optional<std::string> sample_error_;
    TextLayout layout_;
};

class TextEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        constexpr std::array points{"0.0", "0.5", "1.0"};
        const int score = scored.mover() == white ? scored.score : -scored.score;
        fmt::format_to(std::back_inserter(bytes), "{} | {} | {}\n", scored.text(),
                       scored.has_score ? std::to_string(std::clamp(score, -INT16_MAX, +INT16_MAX)) : "-",
                       scored.has_result() ? points[reward(scored.result, white) + 1] : "-");
        return true;
    }
};

}  // namespace

constexpr PositionFormat text_format{
    .ending = "txt",
    .name = "text",
    .content = Content::text,
    .has_moves = false,
    .has_plies = true,
    .has_players = false,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<TextDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<TextEncoder>(); }};

}  // namespace chessrl
