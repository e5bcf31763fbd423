#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/online_td/detail/learning_player.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>

#include "core/json.hpp"

namespace chessrl {

void LearningModel::File::take_next_number() {
    path = unused_path(std::filesystem::current_path(), "learned", ".safetensors");
    if (on_file) on_file(path);
}

LearningModel::LearningModel(Model model, const std::filesystem::path& file, OnFile on_file)
    : first_(std::move(model)), file_(std::make_shared<File>(File{file, file.empty(), std::move(on_file)})) {
    TensorFile stored = first_.to_file();
    upgrade(stored);
    const Json recipe = parse_json(stored.text("recipe"));
    if (!recipe.is_object() || recipe.value("learner", Json()) != "online-td" || !recipe.contains("settings"))
        fail("only a model of online-td can learn during play");
    assign(settings_.describe(), parse_setting_values(recipe["settings"].dump()));
    // In play there is no replay and no outcome to hold the weights in place, so they move in small steps.
    constexpr double highest_rate = 1e-5;
    settings_.lr = std::min(settings_.lr, highest_rate);
    settings_.weight_decay = 0;
    settings_.warmup = 0;
    if (SelectiveOptions::of(first_).heuristic_weight == 1)
        fail("the model plays by the heuristic alone, so it cannot learn");
    if (file.empty()) {
        file_->take_next_number();
        return;
    }
    std::error_code ignored;
    if (std::filesystem::exists(file, ignored))
        fail("{} is there already; learning saves to a new file", quote(file.string()));
    if (!std::filesystem::is_directory(std::filesystem::absolute(file, ignored).parent_path(), ignored))
        fail("the folder of {} is missing", quote(file.string()));
    if (file_->on_file) file_->on_file(file);
}

void LearningModel::save(const OnlineNetworkBase& online) const {
    Model learned = online.model();
    SelectiveOptions::of(first_).store(learned);
    Json recipe = parse_json(first_.recipe);
    recipe["learned_in_play_from"] = sha256(first_);  // the recipe alone no longer makes it
    learned.recipe = recipe.dump();
    if (file_->is_ours) return learned.save(file_->path);

    learned.check_finite();
    while (true) {
        StagedFile staged(file_->path);
        learned.write(staged.stream());
        if (staged.commit_as_new()) break;
        if (!file_->is_numbered) fail("another program has taken {}, so nothing is saved", quote(file_->path.string()));
        file_->take_next_number();
    }
    file_->is_ours = true;
}

}  // namespace chessrl
