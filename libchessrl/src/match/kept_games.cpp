#include <fmt/ranges.h>

#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/kept_games.hpp>

namespace chessrl {
namespace {

constexpr std::string_view kept_columns =
    "first,second,earlier_pairs,wins,draws,losses,repeated_pairs,pairs_0,pairs_1,pairs_2,pairs_3,pairs_4";

}  // namespace

KeptGames::KeptGames(std::filesystem::path file) : file_(std::move(file)) {
    if (read_start(file_, 1).empty()) return;
    std::ifstream in = open_for_reading(file_);
    CsvReader reader(in);
    CsvRecord row;
    if (!reader.next(row) || join(row.fields, ",") != kept_columns)
        fail("{} holds something that no rating wrote; move it away", quote(file_.string()));
    // A row that cannot be read costs only the time to play its games again.
    for (const std::size_t width = row.fields.size(); reader.next(row);) {
        std::vector<int> counts;
        for (std::size_t column = 2; column < row.fields.size(); ++column) {
            if (const auto count = parse_unsigned(trim(row.fields[column])); count && *count < 100'000'000)
                counts.push_back(static_cast<int>(*count));
        }
        if (row.fields.size() != width || counts.size() != width - 2) continue;
        MatchResult result{.wins = counts[1], .draws = counts[2], .losses = counts[3], .repeats = counts[4]};
        std::copy(counts.begin() + 5, counts.end(), result.pairs.begin());
        MatchResult& known = results_[{row.fields[0], row.fields[1]}];
        if (counts[0] == known.pairs_played()) known += result;
    }
}

MatchResult KeptGames::between(const std::string& first, const std::string& second) const {
    const auto found = results_.find(std::minmax(first, second));
    if (found == results_.end()) return {};
    return first < second ? found->second : found->second.reversed();
}

void KeptGames::add(const std::string& first, const std::string& second, const MatchResult& result, bool lasting) {
    const auto [lesser, greater] = std::minmax(first, second);
    const MatchResult more = first < second ? result : result.reversed();
    MatchResult& known = results_[{lesser, greater}];
    if (lasting && !file_.empty() && more.pairs_played() > 0) {
        if (file_.has_parent_path()) writable_folder(file_.parent_path(), "");
        const AppendFile out(file_);
        const bool lacks_line_end = out.size() > 0 && open_for_reading(file_).seekg(-1, std::ios::end).get() != '\n';
        out.append(fmt::format("{}{}{},{},{},{},{},{},{},{}\n", out.size() == 0 ? kept_columns : "",
                               out.size() == 0 || lacks_line_end ? "\n" : "", lesser, greater, known.pairs_played(),
                               more.wins, more.draws, more.losses, more.repeats, fmt::join(more.pairs, ",")));
    }
    known += more;
}

}  // namespace chessrl
