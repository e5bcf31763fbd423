#include "learn/runs/run_folder.hpp"

#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/files.hpp>
#include <chessrl/games/detail/record_reader.hpp>
#include <chessrl/learn/runs/detail/curves.hpp>
#include <chessrl/learn/runs/detail/run_config.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>

#include <algorithm>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view sample_site = "chessrl train";

bool has_columns(std::string_view start, std::initializer_list<std::string_view> names) {
    CsvRecord header;
    return CsvReader(start).next(header) &&
           std::ranges::all_of(names, [&](auto name) { return std::ranges::count(header.fields, name) > 0; });
}

bool is_sample(const RawRecord& record) {
    return record.tag("Site") == sample_site || is_sample_of_first_release(record);
}

}  // namespace

RunFolder::RunFolder(const fs::path& path, std::string_view learner)
    : Folder(writable_folder(path, learner)), stem_(learner) {
    if (!try_lock()) fail("another run is using the folder {}", quote(this->path().string()));
    for (const char* file : all_run_files) remove_leftovers(file);
}

bool RunFolder::has(std::string_view file) const {
    std::error_code ignored;
    return fs::exists(*this / file, ignored);
}

bool RunFolder::games_are_samples(std::string_view file) const {
    std::ifstream in = open_for_reading(*this / file);
    RecordScanner scanner(in);
    bool any = false;
    for (RawRecord record; scanner.next(record); any = true) {
        if (!is_sample(record)) return false;
    }
    return any && (has(run_files::checkpoint) || has(run_files::model));
}

bool RunFolder::holds_foreign(std::string_view file) const try {
    std::error_code ignored;
    if (!has(file)) return false;
    if (!fs::is_regular_file(*this / file, ignored)) return true;
    const std::string start = read_start(*this / file, 4096);
    if (start.empty()) return false;
    if (file == run_files::model || file == run_files::checkpoint) return !TensorFile::is_library_file(*this / file);
    const bool is_of_tuning = has(run_files::tuning_state) && stem_ != "tune";
    if (is_of_tuning && (file == run_files::metrics || file == run_files::curves)) return true;
    if (file == run_files::metrics) return !has_columns(start, {"step", "seconds", "games", "positions"});
    if (file == run_files::ratings) return !has_columns(start, {"step", "seconds", "elo_low", "elo_high"});
    if (file == run_files::curves) return !is_curves_svg(start);
    if (file != run_files::config) return !games_are_samples(file);
    const bool beside_a_run = has(run_files::checkpoint) || has(run_files::model) || has(run_files::metrics);
    const SettingValues config = read_config(*this / file);
    return !beside_a_run || std::ranges::count(config, "learner", &SettingValues::value_type::first) == 0;
} catch (const Error&) {
    return true;  // what cannot be read as a run's file is not known to be one
}

std::string marked_as_samples(std::string records) {
    constexpr std::string_view unknown_site = "[Site \"?\"]";
    for (std::size_t at = 0; (at = records.find(unknown_site, at)) != std::string::npos;)
        records.replace(at, unknown_site.size(), fmt::format("[Site \"{}\"]", sample_site));
    return records;
}

}  // namespace chessrl
