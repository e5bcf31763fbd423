#include <chessrl/data/record_files.hpp>
#include <chessrl/games/detail/catalog.hpp>

namespace chessrl {

RecordFiles::RecordFiles(const std::vector<std::filesystem::path>& paths, Notes notes)
    : files_(record_files(paths, notes)), notes_(std::move(notes)) {}

bool RecordFiles::peek() {
    if (stop_ != nullptr && *stop_) throw Interrupted{};
    while (!pending_ && (scanner_ || next_file_ < files_.size())) {
        const bool fresh = !scanner_;
        const std::filesystem::path& file = files_[fresh ? next_file_++ : next_file_ - 1];
        try {
            if (fresh) scanner_.emplace(*(in_ = open_input(file)));
            scanner_->keep_comments(keep_comments_);
            scanner_->keep_remarks(keep_remarks_);
            pending_ = scanner_->next(record_);
        } catch (const Error& error) {
            fail("{}: {}", quote(file.string()), error.what());
        }
        if (!pending_) scanner_.reset();
        if (!pending_ && fresh) note(1, "warning: the file holds no game");
    }
    return pending_;
}

void RecordFiles::keep_comments() { keep_comments_ = true; }

std::string RecordFiles::game() {
    if (!peek()) return std::string(Chess::name);
    if (std::ranges::count(game_names(), variant()) > 0) return variant();
    if (content_extension(files_[next_file_ - 1]) == ".pdn" && record_.apparent_game() != International::name)
        return std::string(Draughts::name);
    return std::string(record_.apparent_game().value_or(Chess::name));
}

void RecordFiles::note(const std::string& text) const {
    if (notes_) notes_(text);
}

void RecordFiles::note(std::size_t line, const std::string& text) const {
    note(fmt::format("{}:{}: {}", one_line(files_[next_file_ - 1].string()), line, text));
}

void RecordFiles::skip(std::size_t line, const std::string& cause) {
    ++skipped_;
    note(line, "skipped: " + cause);
}

}  // namespace chessrl
