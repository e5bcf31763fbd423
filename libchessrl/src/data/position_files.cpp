#include <chessrl/data/position_files.hpp>

namespace chessrl {

bool holds_text_positions(const std::filesystem::path& path) {
    std::error_code ignored;
    if (format_by_ending(path) != &text_format && !has_other_text_ending(path)) return false;
    return std::filesystem::is_regular_file(path, ignored) &&
           apparent_format(peek_input(*open_input(path))) == &text_format;
}

std::vector<PositionFile> list_position_files(std::span<const std::filesystem::path> paths, const Notes& notes,
                                              const PositionFormat* format) {
    const auto wanted = [](const std::filesystem::path& path) {
        return format_by_ending(path) != nullptr || holds_text_positions(path);
    };
    std::vector<PositionFile> files;
    for (const std::filesystem::path& path : list_files(paths, wanted, ".txt, .bf, .vf, .binpack or .pgn", notes))
        files.push_back({path, has_other_text_ending(path) ? &text_format : format_by_ending(path)});
    const bool any_unknown = std::ranges::count(files, nullptr, &PositionFile::format) > 0;
    for (PositionFile& file : files) {
        if (format != nullptr && (file.format == nullptr || !any_unknown)) file.format = format;
    }
    return files;
}

void check_views_apply(std::span<const PositionFile> files, const std::optional<Views>& views) {
    const auto fixes_views = [](const PositionFile& file) {
        return file.format != nullptr && file.format->content == Content::binary;
    };
    if (views && std::ranges::all_of(files, fixes_views))
        fail("--view is for text and PGN; the binary formats fix whose view they have");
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
    const bool is_chess = reading_.game == Chess::name;
    if (!is_chess && format_ == nullptr) format_ = &text_format;
    if (!is_chess) check_format_holds(*format_, reading_.game);
    in_ = open_input(path, format_ != nullptr ? format_->content : Content::binary);
    if (is_chess) apparent_ = apparent_format(peek_input(*in_));
    if (format_ == nullptr) format_ = apparent_;
    if (format_ == nullptr)
        fail("neither its ending nor its first bytes show a format; give --format txt, bf, vf, binpack or pgn");
    // The reader of PGN passes over what it does not understand, so it would not complain by itself.
    if (format_ == &pgn_format && apparent_ != nullptr && apparent_ != format_) fail("it is not PGN");
    if (!reading_.moves.keeps_all() && !format_->has_players)
        fail("{} does not say who played, so it cannot be filtered by {}", format_->name, reading_.moves.description());
    if (reading_.filter.needs_plies() && !format_->has_plies)
        fail("{} holds no move numbers, so --min-ply cannot apply", format_->name);

    const auto on_skipped = [this, file = one_line(path.string())](std::size_t line, const std::string& cause) {
        if (reading_.notes) reading_.notes(fmt::format("{}:{}: skipped: {}", file, line, cause));
    };
    const DecoderInput input{in_.get(),     &left_out_, reading_.moves, on_skipped, [this] { check_stop(); },
                             reading_.views};
    decoder_ = is_chess ? format_->decoder(input) : other_games_decoder(input, reading_.game);
}

void PositionInput::check_stop() const {
    if (reading_.stop != nullptr && *reading_.stop) throw Interrupted{};
}

void PositionInput::fail_with(std::string_view cause) const {
    if (apparent_ == nullptr || apparent_ == format_) fail("{}: {}", name_, cause);
    fail("{}: {}; it seems to be {}, so name it .{} or give --format {}", name_, cause, apparent_->name,
         apparent_->ending, apparent_->ending);
}

void PositionInput::check_so_far() const {
    in_context(name_, [&] {
        view_check_.check(decoder_->views());
        if (2 * without_ply_ > decoded_) fail("its positions have no move numbers, so --min-ply cannot apply");
    });
}

bool PositionInput::decode(ScoredPosition& scored) try {
    check_stop();
    const bool found = decoder_->next(scored);
    check_stop();  // Ctrl-C also ends the program that fills a pipe, and that is no end of the data
    return found;
} catch (const Error& error) {
    fail_with(error.what());
}

bool PositionInput::next(ScoredPosition& scored) {
    constexpr std::uint64_t positions_between_checks = 4096;
    // Of a large file a sample is enough. Its stride is odd, so that it meets both sides to move.
    constexpr std::uint64_t all_checked = 1 << 16;
    constexpr std::uint64_t later_stride = 15;
    while (decode(scored)) {
        if (decoded_ < all_checked || decoded_ % later_stride == 0) view_check_.add(scored);
        without_ply_ += reading_.filter.needs_plies() && !scored.ply() ? 1 : 0;
        if (++decoded_ % positions_between_checks == 0) check_so_far();
        if (reading_.filter.keeps(scored)) return true;
        ++left_out_.positions;
    }
    check_so_far();
    return false;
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
