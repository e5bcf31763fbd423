#include <chessrl/core/error.hpp>
#include <chessrl/core/line_reader.hpp>

namespace chessrl {

bool LineReader::next(std::string& line) {
    constexpr int end = std::char_traits<char>::eof();
    std::streambuf& bytes = *in_->rdbuf();
    line.clear();
    if (bytes.sgetc() == end) return false;
    ++number_;
    for (int c = bytes.sbumpc(); c != end && c != '\n'; c = bytes.sbumpc()) {
        if (c == '\r') {
            if (bytes.sgetc() == '\n') bytes.sbumpc();
            break;
        }
        if (line.size() == max_length_) fail("line {} is longer than {} bytes", number_, max_length_);
        line.push_back(static_cast<char>(c));
    }
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) fail("the text is UTF-16; save it as UTF-8");
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    return true;
}

}  // namespace chessrl
