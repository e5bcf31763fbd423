#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/match/detail/model_names.hpp>

#include <set>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

fs::path model_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored) ? path / run_files::model : path;
}

}  // namespace

bool is_built_in_model_name(std::string_view name) {
    if (name.starts_with(built_in_prefix)) name.remove_prefix(built_in_prefix.size());
    return name == "default" || name == "latest";
}

void refuse_ambiguous_name(std::string_view built_in_name) {
    if (built_in_name.starts_with(built_in_prefix) || !TensorFile::is_library_file(model_file(built_in_name))) return;
    fail("{0} is a built-in player, and also a model in this folder; write ./{1} for that model, or {2}{1}",
         quote(built_in_name), one_line(built_in_name), built_in_prefix);
}

Model load_model(const fs::path& path) { return Model::load(model_file(path)); }

Model find_model(std::string_view name, std::string_view game) {
    if (!is_built_in_model_name(name)) return load_model(name);
    refuse_ambiguous_name(name);
    if (name.ends_with("default")) return default_model(game);
    const auto run = newest_run(run_files::model);
    if (!run) fail("there is no latest model: no folder under runs/ holds one");
    return load_model(*run);
}

PlayingModel find_playing_model(std::string_view text, std::string_view game) {
    const std::string_view head = text.substr(0, text.find(':'));
    const bool names_way = head.size() < text.size() && std::ranges::count(ways_to_play, head) > 0;
    const std::string_view way = names_way ? head : "";
    const Model model = find_model(text.substr(way.empty() ? 0 : way.size() + 1), game);
    return {model, PlayStyle(model, way)};
}

std::optional<fs::path> newest_run(const fs::path& file, const fs::path& runs) {
    std::optional<std::pair<fs::file_time_type, fs::path>> newest;
    std::set<fs::path> visited;
    std::error_code error;
    constexpr auto options =
        fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    for (fs::recursive_directory_iterator entry(runs, options, error), end; entry != end; entry.increment(error)) {
        if (!entry->is_directory(error)) continue;
        if (!visited.insert(fs::canonical(*entry, error)).second) entry.disable_recursion_pending();
        const std::pair candidate{fs::last_write_time(entry->path() / file, error), entry->path()};
        if (!error && candidate > newest) newest = candidate;
    }
    return newest ? std::optional(newest->second) : std::nullopt;
}

std::string short_name(const Model& model, int more_folders) {
    const fs::path file = model.source.lexically_normal();
    if (file.empty()) return "default";
    std::vector<std::string> parts;
    for (const fs::path& part : file) parts.push_back(part.generic_string());
    parts.back() = file.stem().string();
    if (file.filename() == run_files::model && parts.size() > 1) parts.pop_back();
    const bool is_snapshot = parts.size() > 2 && parts.end()[-2] == run_files::snapshots;
    if (is_snapshot) parts.erase(parts.end() - 2);
    std::ptrdiff_t shown = is_snapshot ? 2 : 1;
    if (parts.end()[-shown].starts_with("seed-")) ++shown;
    parts.erase(parts.begin(), parts.end() - std::min(shown + more_folders, std::ssize(parts)));
    std::erase(parts, "/");
    return join(parts, "/");
}

}  // namespace chessrl
