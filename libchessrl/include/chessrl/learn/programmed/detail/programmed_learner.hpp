#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/programmed/detail/board_circuit.hpp>

namespace chessrl {

struct ProgrammedSettings {
    std::string circuit = "default";

    static constexpr std::array presets{"default", "v1", "v2", "v2-ablated", "v3"};
    static ProgrammedSettings preset(std::string_view name) { return {std::string(name)}; }

    /// Throws: nothing is trained here.
    static void adopt(const Model& init);
    SettingList describe();
};

/// Each writes a game's named signals into a circuit, and returns the branches of the network with this name.
/// docs/programmed.md gives the formulas.
std::vector<Circuit::Branch> program(Draughts game, BoardCircuit& circuit, std::string_view network);
std::vector<Circuit::Branch> program(Chess game, BoardCircuit& circuit, std::string_view network);

/// Builds one of the library's programmed networks. It has no steps to do, so `train` only writes its folder.
template <Game G>
class ProgrammedLearner final : public Learner {
public:
    explicit ProgrammedLearner(const ProgrammedSettings& settings = {}, const Model* init = nullptr,
                               Backend& backend = cpu_backend())
        : Learner({"programmed",
                   std::string(G::name),
                   std::string(G::record_extension),
                   to_json(validated(settings).describe()),
                   {},
                   /*data_sha256=*/{},
                   /*sequential=*/false,
                   /*revision=*/std::is_same_v<G, Draughts> ? 2 : 1}) {
        if (init != nullptr) ProgrammedSettings::adopt(*init);
        if (!backend.on_host()) fail("a programmed network is not trained, so a device does not apply");
        BoardCircuit circuit(PieceSquares::of<G>());
        model_ = circuit.model(program(G{}, circuit, settings.circuit));
    }

    [[nodiscard]] std::optional<std::uint64_t> last_step() const override { return 0; }

private:
    StepReport step(StepContext& /*context*/) override { fail("a programmed network has no steps to do"); }
    [[nodiscard]] Model current_model() const override { return model_; }
    void save(TensorFile& /*state*/) const override {}
    void load(const Model& checkpoint) override { model_.file.tensors = checkpoint.file.tensors; }

    Model model_;
};

}  // namespace chessrl
