#include "rating_log.hpp"

#include <fstream>

namespace chessrl::dashboard {

void log_rating(const std::filesystem::path& folder, std::uint64_t step, double seconds, const RatedPlayer& rating,
                const std::string& sha256) {
    constexpr std::string_view columns = "step,seconds,model,games,elo,elo_low,elo_high";
    constexpr std::size_t model_column = 2;
    const std::filesystem::path file = folder / run_files::ratings;
    if (std::filesystem::is_symlink(file)) fail("{} is a link", quote(file.string()));
    const std::string line =
        fmt::format("{},{:.3f},{},{},{:.1f},{:.1f},{:.1f}\n", step, seconds, sha256, rating.games, rating.rough_elo,
                    rating.rough_elo - rating.rough_margin, rating.rough_elo + rating.rough_margin);
    std::ifstream in(file, std::ios::binary);
    CsvReader reader(in);
    CsvRecord row;
    if (!in || !reader.next(row) || is_rating_log_on_yardsticks(row.fields))
        return replace_file(file, fmt::format("{}\n{}", columns, line));
    if (join(row.fields, ",") != columns) fail("{} has other columns than {}", quote(file.string()), columns);
    bool has_line_end = row.has_line_end;
    for (; reader.next(row); has_line_end = row.has_line_end) {
        if (!sha256.empty() && row.fields.size() > model_column && row.fields[model_column] == sha256) return;
    }
    AppendFile(file).append((has_line_end ? "" : "\n") + line);
}

}  // namespace chessrl::dashboard
