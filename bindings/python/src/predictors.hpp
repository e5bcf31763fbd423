#pragma once

#include <chessrl/chessrl.hpp>

#include "support.hpp"

// Networks in Python, for the library's searches. These only borrow their function, since they live without the GIL.

namespace chessrl::python {

/// Asks a function about each batch of boards. It answers with all their moves' priors, and their values.
template <Game G>
class BoardPredictor final : public Predictor<G> {
public:
    explicit BoardPredictor(py::handle function) : function_(function) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        games_.emplace_back(GameState<G>(position));
        counts_.push_back(moves.size());
    }
    const Predictions& run() override {
        const py::gil_scoped_acquire locked;
        const std::vector<std::size_t> counts = std::exchange(counts_, {});
        const auto [priors, values] =
            py::cast<std::pair<Array<float>, Array<float>>>(function_(std::exchange(games_, {}), counts));
        answers_.clear();
        std::span<const float> rest = values_of(priors);
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (counts[i] > rest.size() || i >= values_of(values).size()) fail("the evaluator's answer is too short");
            answers_.add(rest.first(counts[i]), values_of(values)[i]);
            rest = rest.subspan(counts[i]);
        }
        return answers_;
    }

private:
    py::handle function_;
    std::vector<AnyGame> games_;
    std::vector<std::size_t> counts_;
    Predictions answers_;
};

/// How a network in Python sees positions and numbers moves.
struct ArrayFormat {
    ArrayFormat(std::string_view game, std::string_view encoding, std::string_view action_space)
        : encoding(game, encoding), actions(action_space, game) {}

    template <Game G>
    [[nodiscard]] int action(const typename G::Position& position, typename G::Move move) const {
        return actions.action<G>(move, encoding.viewer(G::side_to_move(position)));
    }

    DenseEncoding encoding;
    ActionSpace actions;
};

/// Gives a function each batch as one array. It answers with a logit for every action, and the values.
template <Game G>
class ArrayPredictor final : public Predictor<G> {
public:
    ArrayPredictor(py::handle function, ArrayFormat format) : function_(function), format_(std::move(format)) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        if (std::exchange(answered_, false)) {
            positions_.of<G>().clear();
            choices_.clear();
            ends_.clear();
        }
        positions_.of<G>().push_back(position);
        const std::size_t first = choices_.size();
        for (const auto move : moves) choices_.push_back({format_.action<G>(position, move)});
        // Moves with one action split its probability, as they do in the library's own networks.
        for (std::size_t i = 0; i < moves.size(); ++i) {
            if (G::twin_weight(moves[i]) == 0) continue;
            int total = 0;
            for (std::size_t j = 0; j < moves.size(); ++j)
                total += choices_[first + j].action == choices_[first + i].action ? G::twin_weight(moves[j]) : 0;
            choices_[first + i].share = static_cast<float>(G::twin_weight(moves[i])) / static_cast<float>(total);
        }
        ends_.push_back(choices_.size());
    }

    const Predictions& run() override {
        answered_ = true;
        const py::gil_scoped_acquire locked;
        const std::size_t rows = ends_.size();
        const std::size_t width = format_.actions.size<G>();
        Array<float> inputs = rows_of<float>(rows, format_.encoding.shape());
        format_.encoding.write(positions_, span_of(inputs));
        const auto [logits, values] = py::cast<std::pair<Array<float>, Array<float>>>(function_(inputs));
        if (logits.ndim() != 2 || values_of(logits).size() != rows * width || values_of(values).size() != rows ||
            std::cmp_not_equal(logits.shape(0), rows))
            fail("the evaluator must return logits of the shape ({0}, {1}), and {0} values", rows, width);
        answers_.clear();
        for (std::size_t row = 0; row < rows; ++row)
            answer(row, values_of(logits).subspan(row * width, width), values_of(values)[row]);
        return answers_;
    }

private:
    struct Choice {
        int action;
        float share = 1;
    };

    /// The search normalises the priors, so they need not add up to 1.
    void answer(std::size_t row, std::span<const float> logits, float value) {
        const std::span choices = std::span(choices_).first(ends_[row]).subspan(row > 0 ? ends_[row - 1] : 0);
        float highest = -HUGE_VALF;
        for (const Choice& choice : choices) {
            if (std::isnan(logits[choice.action])) fail("the evaluator gave a logit that is not a number");
            highest = std::max(highest, logits[choice.action]);
        }
        if (!std::isfinite(highest)) fail("the evaluator's highest logit for a legal action is {}", highest);
        if (std::isnan(value) || std::abs(value) > 1)
            fail("the evaluator must give values from -1 to 1, not {}", value);
        priors_.clear();
        for (const Choice& choice : choices)
            priors_.push_back(choice.share * math::exp(std::max(logits[choice.action] - highest, -80.0F)));
        answers_.add(priors_, value);
    }

    py::handle function_;
    ArrayFormat format_;
    AnyPositions positions_{G::name};
    std::vector<Choice> choices_;
    /// Where each position's choices end.
    std::vector<std::size_t> ends_;
    bool answered_ = false;
    std::vector<float> priors_;
    Predictions answers_;
};

}  // namespace chessrl::python
