#include <chessrl/core/math.hpp>
#include <chessrl/learn/supervised/student.hpp>

#include <cmath>

namespace chessrl {
namespace {

std::vector<float> on_host(const Var& x) {
    std::vector<float> values(x.size());
    x.graph->read(x, values);
    return values;
}

void count_values(const Var& values, const Var& loss, const Examples& examples, Tally& tally) {
    KahanSum errors;
    for (std::size_t i = 0; const float value : on_host(values)) {
        errors.add(examples.known[i] * std::abs(value - examples.rewards[i]));
        tally.results += examples.known[i++] != 0 ? 1 : 0;
    }
    tally.value_error += errors.value();
    tally.value_loss += loss.graph->item(loss);
}

/// A tie counts against the move that was played.
void count_moves(const Var& log_probabilities, const Var& loss, const Examples& examples, Tally& tally) {
    const std::vector<float> scores = on_host(log_probabilities);
    const std::vector<std::uint32_t>& offsets = examples.planes.offsets;
    for (std::size_t i = 0; i < examples.played.size(); ++i) {
        const auto place = std::count_if(scores.begin() + offsets[i], scores.begin() + offsets[i + 1],
                                         [&](float score) { return score >= scores[examples.played[i]]; });
        tally.top1 += place <= 1 ? 1 : 0;
        tally.top3 += place <= 3 ? 1 : 0;
    }
    tally.moves += examples.played.size();
    tally.policy_loss += loss.graph->item(loss);
}

/// The cross-entropy of the move, and the squared error of the value.
class ConvStudent final : public Student {
public:
    explicit ConvStudent(ConvNet network) : network_(std::move(network)) {}

    [[nodiscard]] const Parameters& parameters() const override { return network_.parameters(); }
    [[nodiscard]] const Parameters& statistics() const override { return network_.statistics(); }
    [[nodiscard]] Model model(const Parameters& parameters, const Parameters& statistics) const override {
        return network_.model(parameters, statistics);
    }

    Losses losses(GradGraph& graph, const Examples& examples, Buffer* moments, Tally& tally) const override {
        const auto [log_probabilities, values] = network_.forward(graph, examples.planes, moments);
        const Var policy = -1 * sum(gather(log_probabilities, examples.played));
        const Var misses = values - graph.constant(examples.rewards, values.shape);
        const Var errors = misses * graph.constant(examples.known, values.shape);
        const Var value = sum(errors * errors);
        count_moves(log_probabilities, policy, examples, tally);
        count_values(values, value, examples, tally);
        return {policy, value};
    }

private:
    ConvNet network_;
};

/// The cross-entropy of the result, with a draw as a half, as in `td`.
class NnueStudent final : public Student {
public:
    explicit NnueStudent(Nnue network)
        : network_(std::move(network)), no_statistics_(network_.parameters().values().backend()) {}

    [[nodiscard]] const Parameters& parameters() const override { return network_.parameters(); }
    [[nodiscard]] const Parameters& statistics() const override { return no_statistics_; }
    [[nodiscard]] Model model(const Parameters& parameters, const Parameters& /*statistics*/) const override {
        return network_.model(parameters);
    }
    void check_playable(const Parameters& parameters) const override { network_.check_playable(parameters); }

    Losses losses(GradGraph& graph, const Examples& examples, Buffer* /*moments*/, Tally& tally) const override {
        const Var logits = network_.forward(graph, examples.boards);
        const Var rewards = graph.constant(examples.rewards, logits.shape);
        const Var chances = combine(0.5F, rewards, 0.5F, graph.constant(examples.known, logits.shape));
        const Var value = static_cast<float>(logits.size()) * logistic_loss(logits, chances);
        count_values(activate(0.5F * logits, Activation::tanh), value, examples, tally);
        return {std::nullopt, value};
    }

private:
    Nnue network_;
    Parameters no_statistics_;
};

}  // namespace

void Examples::clear() {
    planes.clear();
    played.clear();
    boards.clear();
    rewards.clear();
    known.clear();
}

void Examples::add_result(Result result, Color mover) {
    rewards.push_back(static_cast<float>(reward(result, mover)));
    known.push_back(result != Result::unfinished ? 1 : 0);
}

void Tally::add(const Tally& other) {
    *this = {moves + other.moves,
             top1 + other.top1,
             top3 + other.top3,
             policy_loss + other.policy_loss,
             results + other.results,
             value_loss + other.value_loss,
             value_error + other.value_error};
}

std::unique_ptr<Student> Student::make(const Encodings& encodings, const SupervisedSettings& settings, Random random,
                                       const Model* init, Backend& backend) {
    const bool residual = settings.network == ConvNet::resnet;
    if (!residual && settings.blocks != 0 && settings.blocks != SupervisedSettings{}.blocks)
        fail("blocks apply only to a resnet");
    if (settings.relations && settings.network != Nnue::architecture) fail("relations apply only to an nnue");
    if (init != nullptr) {
        SupervisedSettings own;
        own.adopt(*init);
        if (own.network != settings.network || own.channels != settings.channels || own.view != settings.view ||
            (residual && own.blocks != settings.blocks) ||
            (own.network == Nnue::architecture && own.relations != settings.relations))
            fail("the init model has a network, size and view of its own");
    }
    const auto channels = static_cast<std::size_t>(settings.channels);
    if (settings.network == Nnue::architecture) {
        if (settings.view != "mover") fail("an nnue has only the mover's view");
        return std::make_unique<NnueStudent>(
            init != nullptr ? Nnue(encodings.pieces, *init, backend)
                            : Nnue(encodings.pieces, Nnue::Design{channels, settings.relations}, random, backend));
    }
    const auto trunk = residual ? ConvNet::Trunk::of_blocks(settings.blocks, settings.channels)
                                : ConvNet::Trunk{false, {(channels + 1) / 2, channels}};
    return std::make_unique<ConvStudent>(init != nullptr ? ConvNet(encodings.planes, *init, backend)
                                                         : ConvNet(encodings.planes, trunk, random, backend));
}

std::unique_ptr<Student> Student::for_inference(const Encodings& encodings, const Model& model, Backend& backend) {
    if (model.architecture == Nnue::architecture)
        return std::make_unique<NnueStudent>(Nnue(encodings.pieces, model, backend));
    return std::make_unique<ConvStudent>(ConvNet(encodings.planes, model, backend).folded());
}

}  // namespace chessrl
