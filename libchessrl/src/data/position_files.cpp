#include <chessrl/data/position_files.hpp>

namespace chessrl {

std::vector<PositionFile> list_position_files(std::span<const std::filesystem::path> paths, const Notes& notes) {
    std::vector<PositionFile> files;
    for (const std::filesystem::path& path :
         list_files(paths, format_by_ending, ".txt, .bf, .vf, .binpack or .pgn", notes))
        files.push_back({path, format_by_ending(path)});
    return files;
}

PositionInput::PositionInput(const PositionFile& file, PositionReading reading)
    : name_(quote(file.path.string())), reading_(std::move(reading)), format_(file.format) {
    try {
        open(file.path);
    } catch (const Error& error) {
        fail_with(error.what());
    }
}

void PositionInput::open(const std::filesystem::path& path) {
    in_ = open_input(path, format_ != nullptr ? format_->content : Content::binary);
    apparent_ = apparent_format(peek_input(*in_));
    if (format_ == nullptr) format_ = apparent_;
    if (format_ == nullptr)
        fail("neither its ending nor its first bytes show a format; give --format txt, bf, vf, binpack or pgn");
    // The reader of PGN passes over what it does not understand, so it would not complain by itself.
    if (format_ == &pgn_format && apparent_ != nullptr && apparent_ != format_) fail("it is not PGN");
    if (!reading_.moves.keeps_all() && !format_->has_players)
        fail("{} does not say who played, so it cannot be filtered by {}", format_->name, reading_.moves.description());

    const auto on_skipped = [this, file = one_line(path.string())](std::size_t line, const std::string& cause) {
        if (reading_.notes) reading_.notes(fmt::format("{}:{}: skipped: {}", file, line, cause));
    };
    decoder_ = format_->decoder({in_.get(), &left_out_, reading_.moves, on_skipped, [this] { check_stop(); }});
}

void PositionInput::check_stop() const {
    if (reading_.stop != nullptr && *reading_.stop) throw Interrupted{};
}

void PositionInput::fail_with(std::string_view cause) const {
    if (apparent_ == nullptr || apparent_ == format_) fail("{}: {}", name_, cause);
    fail("{}: {}; it seems to be {}, so name it .{} or give --format {}", name_, cause, apparent_->name,
         apparent_->ending, apparent_->ending);
}

bool PositionInput::next(ScoredPosition& scored) try {
    for (check_stop(); decoder_->next(scored); check_stop()) {
        if (reading_.filter.keeps(scored)) return true;
        ++left_out_.positions;
    }
    check_stop();  // Ctrl-C also ends the program that fills a pipe, and that is no end of the data
    return false;
} catch (const Error& error) {
    fail_with(error.what());
}

void refuse_taken_name(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored))
        fail("{} is there already; give another name, or --force to replace it", quote(path.string()));
}

void commit_output(StagedFile& file, const std::filesystem::path& path, bool replace) {
    if (replace) {
        file.commit();
    } else if (!file.commit_as_new()) {
        fail("{} has appeared since this command began, and is left as it is", quote(path.string()));
    }
}

const PositionFormat& output_format(const std::filesystem::path& path, const PositionFormat* format) {
    if (path == "-") fail("positions are written to a file, and not to standard output");
    if (format == nullptr) format = format_by_ending(path);
    if (format == nullptr)
        fail("end the name {} in .txt, .bf, .vf, .binpack or .pgn, or give --format", quote(path.string()));
    return *format;
}

PositionOutput::PositionOutput(const std::filesystem::path& path, const PositionFormat* format)
    : path_(path), encoder_(output_format(path, format).encoder()), compression_(compression_for(path)), file_(path) {}

bool PositionOutput::add(const ScoredPosition& scored) {
    constexpr std::size_t piece_bytes = 1 << 22;
    if (bytes_.size() >= piece_bytes) write_out();
    return encoder_->add(scored, bytes_);
}

void PositionOutput::write_out() { file_.stream() << compressed(std::exchange(bytes_, {}), compression_); }

void PositionOutput::commit(bool replace) {
    encoder_->flush(bytes_);
    write_out();
    commit_output(file_, path_, replace);
}

}  // namespace chessrl
