#include <chessrl/learn/runs/detail/run_config.hpp>
#include <chessrl/learn/runs/detail/run_request.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>
#include <chessrl/match/detail/model_names.hpp>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

/// The settings for going on with a run: its stored ones, then the given ones.
SettingValues resumed_settings(SettingValues values, const SettingValues& given) {
    // The stored settings would hide a preset. Without them, the checkpoint refuses one that differs from its own.
    // The sizes that the first device chose stay, so that the same command goes on with the run on another. So
    // does a setting that all presets share, whose default may have been another when the run began.
    if (const auto learner = last_value(values, "learner"); learner && last_value(given, "preset")) {
        std::vector<std::string> kept{"learner", "game"};
        for (const SettingSummary& setting : find_learner(*learner).settings) {
            const bool is_shared =
                std::ranges::adjacent_find(setting.preset_values, std::not_equal_to()) == setting.preset_values.end();
            if (setting.depends_on_device || is_shared) kept.push_back(setting.name);
        }
        std::erase_if(values, [&](const auto& value) { return std::ranges::count(kept, value.first) == 0; });
    }
    values.insert(values.end(), given.begin(), given.end());
    return values;
}

/// Whether the request itself says when the run ends, by a budget setting or by a preset that may hold one.
bool sets_own_budget(const Learner& learner, const SettingValues& given) {
    return last_value(given, "preset") ||
           std::ranges::any_of(find_learner(learner.info().name).settings, [&](const SettingSummary& setting) {
               return setting.budget && last_value(given, setting.name);
           });
}

}  // namespace

PreparedRun prepare_run(const RunRequest& request, TrainOptions& options) {
    if (options.resume && options.out.empty()) {
        options.out = from_leader(options.cluster, [] {
            const auto newest = newest_run(run_files::checkpoint);
            if (!newest) fail("there is no run under runs/ to resume; name its folder with --out");
            return newest->string();
        });
    }
    const std::string stored_json = !options.resume ? "" : from_leader(options.cluster, [&] {
        std::error_code ignored;
        const fs::path checkpoint = options.out / run_files::checkpoint;
        return fs::exists(checkpoint, ignored) ? config_of(TensorFile::load(checkpoint)) : "";
    });
    const bool resumes = !stored_json.empty();

    // A run that died before its first checkpoint starts again from its config.
    std::optional<fs::path> config = request.config;
    std::error_code ignored;
    if (!config && options.resume && !resumes && fs::exists(options.out / run_files::config, ignored))
        config = options.out / run_files::config;

    PreparedRun run{nullptr, request.init};
    SettingValues given = config ? read_config(*config) : SettingValues();
    if (config && !run.init && !resumes) run.init = take_init_model(given, *config);
    drop_init_model(given);
    SettingNames named;
    const std::size_t listed = lists_every_setting(given) ? given.size() : 0;
    given.insert(given.end(), request.settings.begin(), request.settings.end());
    for (const auto& [name, value] : std::span(given).subspan(listed)) named.push_back(name);

    const SettingValues stored = resumes ? parse_setting_values(stored_json) : SettingValues();
    run.learner = make_learner(resumed_settings(stored, given), run.init ? &*run.init : nullptr, request.data,
                               *request.backend, std::move(named));
    if (request.parts.any()) {
        auto* learner = dynamic_cast<SelfPlayLearner*>(run.learner.get());
        if (learner == nullptr)
            fail("the steps of {} have no parts to replace; those of td and alphazero do", run.learner->info().name);
        learner->use(request.parts);
    }
    if (request.config) run.learner->add_input(*request.config);
    options.extend = resumes && !sets_own_budget(*run.learner, given);
    return run;
}

}  // namespace chessrl
