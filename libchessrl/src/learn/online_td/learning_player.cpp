#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/online_td/learning_player.hpp>

#include "core/json.hpp"

namespace chessrl {

LearningModel::LearningModel(Model model, std::filesystem::path file)
    : first_(std::move(model)), file_(std::move(file)) {
    const Json recipe = parse_json(first_.recipe);
    if (!recipe.is_object() || recipe.value("learner", Json()) != "online-td" || !recipe.contains("settings"))
        fail("only a model of online-td can learn during play");
    assign(settings_.describe(), parse_setting_values(recipe["settings"].dump()));
    if (SelectiveOptions::of(first_).heuristic_weight == 1)
        fail("the model plays by the heuristic alone, so it cannot learn");
    std::error_code ignored;
    if (std::filesystem::exists(file_, ignored))
        fail("{} is there already; learning saves to a new file", quote(file_.string()));
    if (!std::filesystem::is_directory(std::filesystem::absolute(file_, ignored).parent_path(), ignored))
        fail("the folder of {} is missing", quote(file_.string()));
}

void LearningModel::save(const ApprenticeBase& apprentice) const {
    Model learned = apprentice.network().model(apprentice.state().weights);
    SelectiveOptions::of(first_).store(learned);
    Json recipe = parse_json(first_.recipe);
    recipe["learned_in_play_from"] = sha256(first_);  // the recipe alone no longer makes it
    learned.recipe = recipe.dump();
    learned.save(file_);
}

}  // namespace chessrl
