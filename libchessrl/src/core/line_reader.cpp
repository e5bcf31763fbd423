#include <chessrl/core/detail/line_reader.hpp>
#include <chessrl/core/error.hpp>

namespace chessrl {

bool LineReader::fill() {
    constexpr std::streamsize block_size = 1 << 16;
    if (at_ < block_.size()) return true;
    block_.resize(block_size);
    block_.resize(in_->rdbuf()->sgetn(block_.data(), block_size));
    at_ = 0;
    return !block_.empty();
}

bool LineReader::next(std::string& line) {
    constexpr std::size_t window = 256;  // so that text without LF is not searched to the block's end for each line
    line.clear();
    if (!fill()) return false;
    ++number_;
    for (bool ended = false; !ended && fill();) {
        const std::string_view ahead = std::string_view(block_).substr(at_, window);
        std::string_view part = ahead.substr(0, ahead.find('\n'));
        part = part.substr(0, part.find('\r'));
        if (line.size() + part.size() > max_length_) fail("line {} is longer than {} bytes", number_, max_length_);
        line += part;
        at_ += part.size();
        ended = part.size() < ahead.size();
        if (!ended) continue;
        const bool after_return = block_[at_++] == '\r';
        if (after_return && fill() && block_[at_] == '\n') ++at_;
    }
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) fail("the text is UTF-16; save it as UTF-8");
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    return true;
}

}  // namespace chessrl
