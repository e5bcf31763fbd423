#pragma once

#include <chessrl/learn/online_td/detail/online_network.hpp>
#include <chessrl/match/detail/players.hpp>

namespace chessrl {

/// A model of `online-td` that goes on learning from its searches, and is kept in a file of its own.
class LearningModel {
public:
    using OnFile = std::function<void(const std::filesystem::path&)>;

    /// Throws if the model is of another learner, or if the file is there already. With an empty path, the file is the
    /// first `learned-N.safetensors` that is free. `on_file` hears the name now, and again if another program takes it
    /// first.
    LearningModel(Model model, const std::filesystem::path& file, OnFile on_file = {});

    /// The model as it was given.
    [[nodiscard]] const Model& first() const { return first_; }
    /// Those of its training, with a rate that suits play.
    [[nodiscard]] const OnlineTdSettings& settings() const { return settings_; }
    void save(const OnlineNetworkBase& online) const;

private:
    Model first_;
    OnlineTdSettings settings_;
    /// Copies share the file.
    struct File {
        std::filesystem::path path;
        bool is_numbered;
        OnFile on_file;
        bool is_ours = false;

        void take_next_number();
    };
    std::shared_ptr<File> file_;
};

/// Plays such a model, and saves it in each `after_move`. All its agents share the weights, so only one may search at
/// a time.
template <Game G>
Player<G> learning_player(const LearningModel& model) {
    class Learning final : public Agent<G> {
    public:
        Learning(LearningModel model, std::shared_ptr<OnlineNetwork<G>> online)
            : model_(std::move(model)),
              online_(std::move(online)),
              search_(SelectiveOptions::of(model_.first()), online_->scorer(),
                      [this](const typename Selective<G>::Backup& node) {
                          if (online_->learns(node.position, node.best[0]))
                              online_->train_towards(node.position, node.value);
                      }) {}

        void new_game(std::uint64_t /*seed*/) override {}
        Decision<G> choose(const Request<G>& request) override { return search_.choose(request); }
        void after_move() override {
            online_->update();
            model_.save(*online_);
        }

    private:
        LearningModel model_;
        std::shared_ptr<OnlineNetwork<G>> online_;
        Selective<G> search_;
    };
    const auto online = std::make_shared<OnlineNetwork<G>>(model.settings(), &model.first());
    return {"learning", [=](const AgentOptions&) { return std::make_unique<Learning>(model, online); }};
}

}  // namespace chessrl
