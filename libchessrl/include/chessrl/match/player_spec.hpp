#pragma once

#include <chessrl/match/players.hpp>

namespace chessrl {

/// A player as the command line names it, with its model loaded, before the game is known.
class PlayerSpec {
public:
    /// Reads `random`, `greedy`, `material`, `heuristic`, `depth:N`, `uci:COMMAND`, `stockfish:ELO`, or a model with or
    /// without a prefix such as `alphabeta:`. `patience_seconds` is for outside engines; see `UciPlayer`.
    explicit PlayerSpec(std::string_view text, double patience_seconds = 10);
    /// A model that plays the way it was trained to.
    PlayerSpec(Model model, std::string name);

    /// The game that it is bound to, if any.
    [[nodiscard]] std::optional<std::string> game() const;
    [[nodiscard]] const std::optional<Model>& model() const { return model_; }

    /// With a model, one of the `ways_to_play`.
    [[nodiscard]] const std::string& way() const { return kind_; }

    /// Whether it is `mcts:`, the one way to play that has batches for a device.
    [[nodiscard]] bool has_batches() const { return model_ && kind_ == "mcts"; }
    /// Has its batches evaluated there, if it has any.
    void use(Backend& backend) { backend_ = &backend; }

    /// For the library's own games.
    template <Game G>
    [[nodiscard]] Player<G> player() const;

private:
    template <Game G>
    [[nodiscard]] Player<G> unnamed_player() const;

    std::string name_;
    std::string kind_;
    std::string argument_;
    std::optional<Model> model_;
    double patience_seconds_ = 0;
    Backend* backend_ = nullptr;
};

/// Gives the device of this name to the players. Throws if it is a GPU and none of them can use it.
void use_device(std::string_view name, std::initializer_list<PlayerSpec*> players);

/// Loads `default`, `latest`, a model file or a run folder.
Model find_model(std::string_view name);

/// The folder directly under `runs` in which a file of this name was written last.
std::optional<std::filesystem::path> newest_run(const std::filesystem::path& file,
                                                const std::filesystem::path& runs = "runs");

}  // namespace chessrl
