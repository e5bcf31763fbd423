// Writes the benchmarks' inputs, and our answers to them, for the peers to read.
// Usage: export_inputs a2c|afterstates FILE

#include <chessrl/learn/programmed/programmed_learner.hpp>
#include <chessrl/models/valuer.hpp>

#include "a2c_batch.hpp"
#include "afterstates.hpp"

namespace chessrl {
namespace {

template <class T>
void add_list(Model& model, const std::string& name, const std::vector<T>& values) {
    model.file.add<T>(name, {values.size()}, values);
}

Model export_a2c() {
    A2cExample example;
    const A2cLoss loss = example.backward();
    Model model = example.network.model(example.weights);
    for (const auto& [name, parameter] : example.weights.entries()) {
        std::vector<float> gradient(parameter.shape.size());
        example.gradients.download(gradient, parameter.offset);
        model.file.add<float>("gradient." + name, parameter.shape, gradient);
    }
    std::vector<float> losses;
    for (const Var& sum : {loss.total, loss.policy, loss.value, loss.entropy})
        losses.push_back(example.graph.item(sum) / 128);
    add_list(model, "losses", losses);
    const PolicyBatch& positions = example.batch.positions;
    add_list(model, "boards.offsets", positions.boards.offsets);
    add_list(model, "boards.columns", positions.boards.columns);
    add_list(model, "boards.values", positions.boards.values);
    add_list(model, "signs", positions.signs);
    add_list(model, "moves.offsets", positions.offsets);
    add_list(model, "moves.from", positions.from);
    add_list(model, "moves.to", positions.to);
    add_list(model, "moves.log_shares", positions.log_shares);
    add_list(model, "chosen", example.batch.chosen);
    add_list(model, "advantages", example.batch.advantages);
    add_list(model, "value_targets", example.batch.value_targets);
    return model;
}

Model export_afterstates() {
    Model model = ProgrammedLearner<Draughts>({"v2"}).model();
    const auto valuer = model_valuers<Draughts>(model)();
    std::vector<std::uint32_t> offsets{0};
    std::vector<float> inputs;
    std::vector<float> logits;
    for (const auto& game : decision_positions()) {
        for (const auto move : game.legal_moves()) {
            const auto next = game.position().after(move);
            const std::size_t row = inputs.size();
            inputs.resize(row + 128);
            Draughts::for_each_piece(next, [&](Placed piece) {
                inputs[row + PieceSquares::feature<Draughts>(next.side_to_move(), piece)] = 1;
            });
            logits.push_back(valuer->logits({&next, 1})[0]);
        }
        offsets.push_back(static_cast<std::uint32_t>(logits.size()));
    }
    add_list(model, "offsets", offsets);
    add_list(model, "inputs", inputs);
    add_list(model, "logits", logits);
    return model;
}

}  // namespace
}  // namespace chessrl

int main(int argc, char** argv) try {
    using namespace chessrl;
    const std::string_view what = argc == 3 ? argv[1] : "";
    if (what != "a2c" && what != "afterstates") fail("usage: export_inputs a2c|afterstates FILE");
    (what == "a2c" ? export_a2c() : export_afterstates()).save(argv[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
