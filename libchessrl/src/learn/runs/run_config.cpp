#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/learn/runs/detail/run_config.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>
#include <chessrl/match/detail/model_names.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace fs = std::filesystem;

SettingValues read_config(const fs::path& file) {
    const std::string json = read_file(file, max_config_bytes);
    return in_context("config " + quote(file.string()),
                      [&] { return parse_setting_values(upgraded_config(json, file)); });
}

std::string init_name(const Learner& learner, const fs::path& folder) {
    std::error_code ignored;
    if (!learner.init_file().empty()) return fs::proximate(learner.init_file(), folder, ignored).string();
    const std::string hash = Recipe::parse(learner.recipe()).init_sha256;
    const std::string& game = learner.info().game;
    return !hash.empty() && has_default_model(game) && hash == sha256(default_model(game)) ? bundled_model_name : "";
}

std::string run_config(const Learner& learner, const std::string& init_name) {
    Json config = parse_json(learner.config());
    if (const std::string hash = Recipe::parse(learner.recipe()).init_sha256; !hash.empty()) {
        config["init_sha256"] = hash;
        if (!init_name.empty()) config["init"] = init_name;
    }
    return config.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string check_unedited_config(const fs::path& file, const TensorFile& checkpoint) {
    constexpr std::string_view advice =
        "A run resumes with the settings in its checkpoint, so undo the edit or delete the file. "
        "--change STEP:NAME=VALUE gives a live setting a new value";
    Json found;
    try {
        found = parse_json(upgraded_config(read_file(file, max_config_bytes), file));
        if (!found.is_object()) fail("it is not a JSON object");
    } catch (const Error& error) {
        fail("{} has been edited ({}). {}", run_files::config, error.what(), advice);
    }
    Json stored = parse_json(config_of(checkpoint));
    const std::string init_sha256 = Recipe::parse(checkpoint.text("recipe")).init_sha256;
    if (found.contains("init_sha256")) stored["init_sha256"] = init_sha256;
    // The user may correct the name, since the init model may have moved.
    const Json init = found.value("init", Json());
    if (!init_sha256.empty() && init.is_string()) stored["init"] = init;

    for (const Json* config : {&found, &stored}) {
        for (const auto& member : config->items()) {
            const Json edited = found.value(member.key(), Json());
            const Json real = stored.value(member.key(), Json());
            if (edited == real) continue;
            fail("{} has been edited: it gives {} as {}, and the run has {}. {}", run_files::config,
                 one_line(member.key()), edited.dump(), real.dump(), advice);
        }
    }
    return init.is_string() ? init.get<std::string>() : "";
}

void drop_init_model(SettingValues& config) {
    std::erase_if(config, [](const auto& value) { return value.first == "init" || value.first == "init_sha256"; });
}

std::optional<Model> take_init_model(SettingValues& config, const fs::path& file) {
    const std::string name = last_value(config, "init").value_or("");
    const std::string hash = last_value(config, "init_sha256").value_or("");
    drop_init_model(config);
    return in_context("config " + quote(file.string()), [&]() -> std::optional<Model> {
        if (name.empty() && hash.empty()) return std::nullopt;
        if (name.empty())
            fail("its run started from a model whose SHA-256 is {:.64}; give that one as --init", one_line(hash));
        // The name is a path from the config's folder, unless there is nothing there and it is a built-in name.
        std::error_code ignored;
        const fs::path path = file.parent_path() / name;
        const bool is_built_in = is_built_in_model_name(name) && !fs::exists(path, ignored);
        const std::string game = last_value(config, "game").value_or("chess");
        Model model =
            in_context("its init model", [&] { return is_built_in ? find_model(name, game) : load_model(path); });
        if (!hash.empty() && sha256(model) != hash) {
            fail("its init model {} has changed since the run started; give --init to start from it all the same",
                 quote(name));
        }
        return model;
    });
}

}  // namespace chessrl
