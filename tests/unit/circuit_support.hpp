#pragma once

#include "support.hpp"

namespace chessrl::test {

/// A game's programmed circuit, whose named signals can be compared with plain code.
template <Game G>
class Probe {
public:
    explicit Probe(std::string_view network) : branches_(program(G{}, circuit_, network)) {}

    [[nodiscard]] const Signal& signal(const std::string& name) const { return circuit_.named(name); }

    /// Compiles the signal alone, and expects the formula's value on every position.
    void expect(const Signal& signal, std::span<const typename G::Position> positions,
                const std::function<double(const typename G::Position&)>& formula) {
        expect_model(circuit_.model({{signal}}), positions, formula);
    }

    /// The same for the whole network.
    void expect_output(std::span<const typename G::Position> positions,
                       const std::function<double(const typename G::Position&)>& formula) {
        expect_model(circuit_.model(branches_), positions, formula);
    }

private:
    static void expect_model(const Model& model, std::span<const typename G::Position> positions,
                             const std::function<double(const typename G::Position&)>& formula) {
        const auto predictor = model_predictors<G>(model)();
        int nonzero = 0;
        for (std::size_t first = 0; first < positions.size(); first += 64) {
            const auto batch = positions.subspan(first, std::min<std::size_t>(64, positions.size() - first));
            const auto logits = predictor->logits(batch);
            for (std::size_t i = 0; i < batch.size(); ++i) {
                ASSERT_EQ(logits[i] * BoardCircuit::points_per_logit, formula(batch[i]))
                    << G::format_position(batch[i]);
                nonzero += logits[i] != 0 ? 1 : 0;
            }
        }
        EXPECT_GT(nonzero, 3) << "the positions do not exercise this signal";
    }

    BoardCircuit circuit_{PieceSquares::of<G>()};
    std::vector<Circuit::Branch> branches_;
};

}  // namespace chessrl::test
