#include "archive.hpp"

#include <chessrl/chessrl.hpp>
#include <chessrl/data/input.hpp>
#include <chessrl/data/position_files.hpp>
#include <chessrl/learn/train.hpp>

#include <set>

namespace chessrl::dashboard {
namespace fs = std::filesystem;
namespace {

constexpr std::array files_of_a_run{run_files::model,  run_files::metrics,   run_files::ratings,
                                    run_files::config, run_files::pgn_games, run_files::pdn_games};

/// Whether the path is there, and under the folder once links are followed.
bool lies_in(const fs::path& path, const fs::path& folder) {
    std::error_code ignored;
    const fs::path inner = fs::canonical(path, ignored);
    const fs::path outer = fs::canonical(folder, ignored);
    return !inner.empty() && !outer.empty() && std::ranges::mismatch(outer, inner).in1 == outer.end() && inner != outer;
}

bool holds(const fs::path& folder, const std::string& name) {
    std::error_code ignored;
    return lies_in(folder / name, folder) && fs::is_regular_file(folder / name, ignored);
}

void check_run_name(const std::string& run) {
    if (run.empty() || run.size() > 200 || run.starts_with('.') || run.find('/') != std::string::npos ||
        one_line(run) != run)
        fail("{} is no name for a run: it needs up to 200 bytes, with no slash and no dot at the start", quote(run));
}

/// Changes whenever the file does, and is empty if it is missing.
std::string stamp_of(const fs::path& file) {
    std::error_code error;
    const auto time = fs::last_write_time(file, error);
    return error ? "" : fmt::format("{}/{}", time.time_since_epoch().count(), fs::file_size(file, error));
}

bool is_in_use(const fs::path& folder) try { return Folder(folder).is_locked(); } catch (const Error&) {
    return false;  // it has just been deleted
}

/// What `note_data` wrote, if anything.
std::vector<std::string> data_names(const fs::path& folder) try {
    if (!holds(folder, run_files::data_names)) return {};
    return Json::parse(read_start(folder / run_files::data_names, 1 << 20)).at("dashboard_data");
} catch (const Json::exception&) {
    return {};
}

Json points_json(const Curve& curve) {
    Json points = Json::array();
    for (const auto& [x, y] : curve.points()) points.push_back({x, y});
    return points;
}

}  // namespace

double seconds_at(const fs::path& folder, std::uint64_t step) {
    return holds(folder, run_files::metrics) ? spent_at(folder, step).seconds : 0;
}

void note_data(const fs::path& folder, const std::vector<std::string>& names) {
    const fs::path file = folder / run_files::data_names;
    std::error_code ignored;
    if (folder.empty() || fs::is_symlink(file, ignored) || (fs::exists(file, ignored) && data_names(folder).empty()))
        return;
    replace_file(file, text_of({{"dashboard_data", names}}));
}

Json Archive::list_sweeps() const {
    Json sweeps = Json::array();
    std::error_code ignored;
    for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(runs_, ignored), {})) {
        if (!lies_in(folder, runs_) || !holds(folder, "curves.csv")) continue;
        Json& sweep = sweeps.emplace_back(Json{{"name", folder.filename().string()}, {"curves", Json::array()}});
        try {
            for (const auto& [label, points] : read_sweep_curves(folder / "curves.csv")) {
                Json& curve = sweep["curves"].emplace_back(Json{{"label", label}});
                for (const auto& [x, elo] : points) {
                    const auto [low, high] = elo.interval.value_or(Interval{elo.mean(), elo.mean()});
                    curve["points"].push_back({{"x", x}, {"elo", elo.mean()}, {"low", low}, {"high", high}});
                }
            }
        } catch (const Error& error) {
            sweep["problem"] = error.what();
        }
    }
    return sweeps;
}

Json Archive::list_runs() const {
    std::multimap<fs::file_time_type, Json, std::greater<>> found;
    std::error_code ignored;
    for (const fs::path& folder : fs::directory_iterator(runs_, ignored)) {
        if (!lies_in(folder, runs_) || !holds(folder, run_files::config)) continue;
        Json run{{"name", folder.filename().string()}, {"learner", "?"}, {"game", "?"}, {"files", Json::array()}};
        run["resumable"] = holds(folder, run_files::checkpoint);
        run["training"] = is_in_use(folder);
        run["data"] = data_names(folder);
        run["modelStamp"] = stamp_of(folder / run_files::model);
        run["historyStamp"] = stamp_of(folder / run_files::metrics) + " " + stamp_of(folder / run_files::ratings);
        for (const char* name : files_of_a_run) {
            if (holds(folder, name)) run["files"].push_back(name);
        }
        try {
            for (const auto& [key, value] : read_config(folder / run_files::config)) {
                if (key == "learner" || key == "game") run[key] = value;
            }
            const auto learner =
                std::ranges::find(learner_catalog(), run["learner"].get<std::string>(), &LearnerEntry::name);
            if (learner != learner_catalog().end() && !learner->has_steps) run["resumable"] = false;
        } catch (const Error& error) {
            run["problem"] = error.what();
        }
        found.emplace(fs::last_write_time(folder / run_files::config, ignored), std::move(run));
    }
    Json runs = Json::array();
    for (const auto& [time, run] : found) runs.push_back(run);
    return runs;
}

fs::path Archive::folder(const std::string& run) const {
    check_run_name(run);
    if (!lies_in(runs_ / run, runs_)) fail("there is no run {}", quote(run));
    return runs_ / run;
}

fs::path Archive::resumable_folder(const std::string& run) const {
    const fs::path path = folder(run);
    if (!holds(path, run_files::checkpoint)) fail("the run {} has no checkpoint to go on from", quote(run));
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        if (entry.is_symlink() && !lies_in(entry, path))
            fail("the run {} holds a link that leads out of it, so continue it in a terminal", quote(run));
    }
    return path;
}

bool Archive::has_run_at(const fs::path& folder) const {
    std::error_code ignored;
    return lies_in(folder, runs_) && fs::equivalent(folder, runs_ / folder.filename(), ignored);
}

fs::path Archive::new_folder(const std::string& run, const std::string& learner) const {
    if (run.empty()) return unused_path(runs_, learner);
    check_run_name(run);
    if (trim(run) != run) fail("the name {} starts or ends with a space", quote(run));
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(runs_ / run, ignored))) fail("there is already a run {}", quote(run));
    return runs_ / run;
}

fs::path Archive::file(const fs::path& folder, const std::string& name) {
    if (std::ranges::count(files_of_a_run, name) == 0 || !holds(folder, name))
        fail("the run has no file {}", quote(name));
    return folder / name;
}

std::vector<std::string> Archive::list_data(LearnerEntry::Data kind) const {
    std::vector<std::string> names;
    const auto add = [&](const fs::path& path) {
        if (lies_in(path, data_)) names.push_back(path.lexically_relative(data_));
    };
    try {
        if (kind == LearnerEntry::Data::own) {
            for (const PositionFile& file : list_position_files(std::array{data_})) add(file.path);
        } else {
            std::ranges::for_each(record_files(std::array{data_}), add);
        }
    } catch (const Error&) {
        names.clear();  // the folder is missing or has no such files, and the page says where to put some
    }
    return names;
}

std::vector<fs::path> Archive::data_files(LearnerEntry::Data kind, const std::vector<std::string>& names) const {
    const std::vector<std::string> known = list_data(kind);
    std::vector<fs::path> paths;
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) == 0)
            fail("the data folder has no {} {}", kind == LearnerEntry::Data::own ? "positions" : "games", quote(name));
        paths.push_back(data_ / name);
    }
    return paths;
}

fs::path Archive::new_data_file(const std::string& name) const {
    check_run_name(name);
    if (trim(name) != name) fail("the name {} starts or ends with a space", quote(name));
    std::error_code ignored;
    for (const std::string& taken : {name, name + ".checkpoint"}) {
        if (fs::exists(fs::symlink_status(data_ / taken, ignored)))
            fail("the data folder already has {}", quote(taken));
    }
    return writable_folder(data_, "") / name;
}

History& Archive::follow(const fs::path& file) {
    constexpr std::size_t max_kept = 64;
    const auto known = std::ranges::find(histories_, file, [](const auto& entry) { return entry.first; });
    if (known != histories_.end()) {
        histories_.splice(histories_.begin(), histories_, known);
    } else {
        if (histories_.size() == max_kept) histories_.pop_back();
        histories_.emplace_front(file, History(file));
    }
    return histories_.front().second;
}

Json Archive::history(const fs::path& folder, bool by_seconds) {
    const std::scoped_lock lock(mutex_);
    Json result{{"complete", true}, {"metrics", Json::object()}, {"ratings", Json::object()}};
    for (const auto& [key, name] : {std::pair{"metrics", run_files::metrics}, {"ratings", run_files::ratings}}) {
        if (!holds(folder, name)) continue;
        History& history = follow(folder / name);
        if (!history.update(0.15)) result["complete"] = false;
        for (const History::Column& column : history.columns())
            result[key][column.name] = points_json(by_seconds ? column.by_seconds : column.by_step);
    }
    return result;
}

}  // namespace chessrl::dashboard
