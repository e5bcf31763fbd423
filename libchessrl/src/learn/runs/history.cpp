#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/learn/runs/detail/history.hpp>

#include <algorithm>
#include <fstream>

namespace chessrl {

std::filesystem::path snapshot_file(const std::filesystem::path& run, std::uint64_t step) {
    return run / run_files::snapshots / fmt::format("step-{:06}.safetensors", step);
}

Spent spent_at(const std::filesystem::path& run, std::uint64_t step) {
    std::ifstream in(run / run_files::metrics, std::ios::binary);
    CsvReader reader(in);
    CsvRecord header;
    CsvRecord row;
    const auto number = [&](const char* name) {
        const std::size_t column = std::ranges::find(header.fields, name) - header.fields.begin();
        if (column >= std::min(header.fields.size(), row.fields.size())) return 0.0;
        std::ranges::replace(row.fields[column], ',', '.');  // a spreadsheet may have saved it with a decimal comma
        return parse_real(row.fields[column]).value_or(0);
    };
    if (step == 0 || !in || !reader.next(header)) return {};
    while (reader.next(row)) {
        if (number("step") == static_cast<double>(step))
            return {number("seconds"), number("cpu_seconds"), number("games"), number("nodes")};
    }
    return {};
}

void History::add_line(std::string_view line) {
    constexpr std::size_t max_columns = 200;
    CsvRecord record;
    CsvReader(line).next(record);
    const std::vector<std::string>& fields = record.fields;
    if (columns_.empty()) {
        step_column_ = std::ranges::find(fields, "step") - fields.begin();
        seconds_column_ = std::ranges::find(fields, "seconds") - fields.begin();
        if (fields.size() > max_columns || std::max(step_column_, seconds_column_) == fields.size())
            fail("{} does not have the columns step and seconds", quote(file_.filename().string()));
        for (const std::string& name : fields) {
            if (&name != &fields[step_column_]) columns_.push_back({name});
        }
        return;
    }
    if (fields.size() != columns_.size() + 1) return;
    const auto step = parse_real(fields[step_column_]);
    const auto seconds = parse_real(fields[seconds_column_]);
    for (std::size_t i = 0; step && seconds && i < columns_.size(); ++i) {
        if (const auto value = parse_real(fields[i < step_column_ ? i : i + 1])) {
            columns_[i].by_step.add(*step, *value);
            columns_[i].by_seconds.add(*seconds, *value);
        }
    }
}

bool History::update(double seconds) {
    constexpr std::streamsize block_size = 1 << 18;
    const Stopwatch watch;
    std::ifstream in(file_, std::ios::binary);
    std::string block;
    const auto read_from = [&](std::uint64_t offset, std::streamsize size) {
        block.resize(size);
        in.clear();
        block.resize(in.seekg(static_cast<std::streamoff>(offset)).read(block.data(), size).gcount());
    };
    read_from(offset_ - last_line_.size(), std::ssize(last_line_));
    if (block != last_line_) *this = History(file_);
    do {
        read_from(offset_, block_size);
        std::string_view rest = block;
        std::string_view line;
        for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1))
            add_line(line = rest.substr(0, end + 1));
        if (!line.empty()) last_line_ = line;
        offset_ += block.size() - rest.size();
        if (std::ssize(block) < block_size) return true;  // a last line with no end is still being written
        if (line.empty()) fail("{} has a line of over {} bytes", quote(file_.filename().string()), block_size);
    } while (watch.seconds() < seconds);
    return false;
}

}  // namespace chessrl
