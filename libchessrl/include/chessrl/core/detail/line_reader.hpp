#pragma once

#include <cstddef>
#include <istream>
#include <string>

namespace chessrl {

/// Reads lines that end in LF, CRLF or CR, in bounded memory. UTF-8 byte order marks are dropped.
/// It takes blocks from the stream, and so reads ahead.
class LineReader {
public:
    LineReader(std::istream& in, std::size_t max_length) : in_(&in), max_length_(max_length) {}

    /// False at the end of the input. Throws on a line longer than the limit, and on UTF-16 text.
    bool next(std::string& line);
    /// The number of the line last read, from 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    /// Whether there are bytes left, after reading a block if need be.
    bool fill();

    std::istream* in_;
    std::string block_;
    std::size_t at_ = 0;
    std::size_t max_length_;
    std::size_t number_ = 0;
};

}  // namespace chessrl
