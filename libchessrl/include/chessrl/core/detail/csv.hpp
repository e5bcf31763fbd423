#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace chessrl {

/// One row of a CSV file. It spans several lines if a quoted field holds a line break.
struct CsvRecord {
    /// The fields without their quotes. A blank line has one empty field.
    std::vector<std::string> fields;
    /// The record as it was written, without a byte order mark or its line end.
    std::string text;
    /// The line on which it starts, from 1.
    std::size_t line = 0;
    /// The bytes that it took from the input, with its byte order mark and line end.
    std::size_t bytes = 0;
    /// False for a last record with no line end, which may have been cut short or may still be growing.
    bool has_line_end = false;
    /// Whether the input ended inside a quoted field.
    bool has_open_quote = false;
};

/// Reads CSV as RFC 4180 defines it and as spreadsheets save it, in bounded memory.
///
/// Lines end in LF, CRLF or CR, and a UTF-8 byte order mark is dropped. A record's separator is the one of tab,
/// semicolon and comma that it holds most often outside quotes, so a title row does not decide for the rows under it.
/// A quote inside an unquoted field is an ordinary character.
class CsvReader {
public:
    static constexpr std::size_t default_max_record_bytes = 1 << 18;

    /// Takes blocks from the stream, and so reads ahead.
    explicit CsvReader(std::istream& in, std::size_t max_record_bytes = default_max_record_bytes)
        : in_(&in), max_record_bytes_(max_record_bytes) {}
    /// The text must outlive the reader.
    explicit CsvReader(std::string_view text, std::size_t max_record_bytes = default_max_record_bytes)
        : unread_(text), max_record_bytes_(max_record_bytes) {}
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;

    /// False at the end of the input. Throws on a record longer than the limit, and on UTF-16 text.
    bool next(CsvRecord& record);

private:
    /// Whether there are bytes left, after reading a block if need be.
    bool fill();
    /// Takes the next byte if it is this one.
    bool take(char wanted);

    std::istream* in_ = nullptr;
    std::string block_;
    std::string_view unread_;
    std::size_t max_record_bytes_;
    std::size_t lines_ended_ = 0;
};

/// The text as one field that `CsvReader` gives back unchanged. It is quoted only if it needs to be.
std::string csv_field(std::string_view text);

/// The text with an apostrophe in front if a spreadsheet would take it for a formula. A number stays as it is.
std::string not_a_formula(std::string_view text);

}  // namespace chessrl
