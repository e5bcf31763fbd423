#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/game_log.hpp>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse_log(const fs::path& path, std::string_view cause) {
    fail("cannot write games to {}: {}", quote(path.string()), cause);
}

void check_log_name(const fs::path& path) {
    const std::string ending = lower_case(path.extension().string());
    for (const char* packed : {".zst", ".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz", ".7z", ".safetensors"}) {
        if (ending == packed) refuse_log(path, fmt::format("they are plain text, and its name ends in {}", packed));
    }
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    const bool is_sample_file = real.filename() == run_files::pgn_games || real.filename() == run_files::pdn_games;
    if (is_sample_file && fs::exists(real.parent_path() / run_files::checkpoint, ignored))
        refuse_log(path, "a run keeps its own sample games there");
}

/// Text may stand above the first game, so this looks for a line that starts with a tag or a first move.
bool starts_with_games(std::string_view start) {
    if (start.find('\0') != std::string_view::npos) return false;
    if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
    for (const std::string_view line : split(start, '\n')) {
        const std::string_view text = trim(line);
        if (text.starts_with("[Event ") || text.starts_with("[White ") || text.starts_with("[GameType ")) return true;
        if (text.starts_with("[FEN ") || text.starts_with("[Result ") || text.starts_with("1. ")) return true;
        if (text.starts_with("1.") && text.size() > 2 && text[2] >= 'A') return true;
    }
    return trim(start).empty();
}

}  // namespace

GameLog::GameLog(fs::path path, AppendFile file, bool alone) : path_(std::move(path)), file_(std::move(file)) {
    std::error_code ignored;
    if (fs::is_regular_file(path_, ignored) && !file_.try_claim(alone))
        refuse_log(path_, "another command is writing to it, and a comparison's log cannot be shared");
}

GameLog GameLog::shared(const fs::path& path, std::span<const fs::path> inputs) {
    refuse_input_as_output(path, inputs);
    check_log_name(path);
    const std::string start = read_start(path, 1 << 14);
    if (!starts_with_games(start)) refuse_log(path, "it holds something other than PGN or PDN");
    if (start.find("[Event \"chessrl compare\"]") != std::string::npos) refuse_log(path, "it is a comparison's log");

    GameLog log(path, AppendFile(path), false);
    if (!start.empty() && open_for_reading(path).seekg(-1, std::ios::end).get() != '\n') log.append("\n\n");
    return log;
}

void GameLog::append_if_missing(std::string_view record) {
    std::error_code ignored;
    if (!fs::is_regular_file(path_, ignored)) return append(record);
    std::ifstream in = open_for_reading(path_);
    // The blocks overlap by a record's length, so that none is missed at a boundary.
    std::string block(4 * record.size(), '\0');
    for (std::streamoff start = searched_; in.seekg(start); start += 3 * std::ssize(record)) {
        in.read(block.data(), std::ssize(block));
        const std::size_t place = std::string_view(block).substr(0, in.gcount()).find(record);
        if (place == std::string_view::npos) continue;
        searched_ = start + static_cast<std::streamoff>(place + record.size());
        return;
    }
    append(record);
}

GameLog GameLog::sole(const fs::path& path) {
    check_log_name(path);
    GameLog log(path, AppendFile(path), true);
    if (log.file_.size() > 0) fail("the log {} is there already", quote(path.string()));
    return log;
}

GameLog GameLog::numbered(const fs::path& folder, std::string_view stem, std::string_view extension) {
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    while (true) {
        const fs::path path = unused_path(folder, stem, extension);
        if (auto file = AppendFile::create_new(path)) return {path, std::move(*file), true};
    }
}

}  // namespace chessrl
