#pragma once

#include <chessrl/core/detail/line_reader.hpp>
#include <chessrl/data/detail/views.hpp>

// The syntax of text files of positions. It ends where each position is a FEN and some fields, and `text.cpp` says
// what those mean.

namespace chessrl {

struct TextField {
    /// What a header, a key or the field's own form says that it is.
    enum class Role : std::uint8_t { unnamed, score, mate, result, move };

    Role role;
    std::string text;
};

struct TextRecord {
    std::size_t line = 0;
    std::string fen{};
    /// Fields whose names are of no use are left out.
    std::vector<TextField> fields{};
    /// Whether its fields go by a header or by keys. If not, a line that has fewer than the others is damaged.
    bool is_named = false;
    /// The views that its form has by definition, if any.
    std::optional<LabelView> score_view{};
    std::optional<LabelView> result_view{};
};

/// Reads lines of columns with or without a header, EPD, JSON lines, and entries that have a line for each field.
class TextRecords {
public:
    explicit TextRecords(std::istream& in) : lines_(in, 1 << 16) {}

    /// False at the end. An error names its line.
    bool next(TextRecord& record);

private:
    bool next_line();
    /// False for a header or a title.
    bool read_columns(TextRecord& record);
    void read_entry(TextRecord& record);
    /// Whether the cells are a header, which then names the columns.
    bool take_header(std::span<const std::string> cells);

    LineReader lines_;
    std::string line_;
    /// For each column its role, or none if it is of no use. Empty if no header has named a score or a result.
    std::vector<std::optional<TextField::Role>> header_;
    /// The lines that were passed over before the first position, and the number of the first.
    int titles_ = 0;
    std::size_t first_title_ = 0;
    bool has_begun_ = false;
};

}  // namespace chessrl
