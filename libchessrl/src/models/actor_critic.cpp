#include <chessrl/core/text.hpp>
#include <chessrl/models/actor_critic.hpp>

namespace chessrl {

ActorCritic::ActorCritic(const BoardState& encoding, std::array<std::size_t, 2> hidden, Backend& backend)
    : encoding_(encoding),
      parameters_(backend),
      hidden1_(parameters_, "hidden1", encoding.inputs, hidden[0]),
      hidden2_(parameters_, "hidden2", hidden[0], hidden[1]),
      from_(parameters_, "from", hidden[1], encoding.squares),
      to_(parameters_, "to", hidden[1], encoding.squares),
      value_(parameters_, "value", hidden[1], 1) {}

ActorCritic::ActorCritic(const BoardState& encoding, std::size_t hidden1, std::size_t hidden2, Random random,
                         Backend& backend)
    : ActorCritic(encoding, {hidden1, hidden2}, backend) {
    hidden1_.randomise(parameters_, 1.0F, encoding.squares / 2, random);
    hidden2_.randomise(parameters_, 1.4F, hidden1, random);
    // Small heads start with an even policy and values near zero.
    for (const Layer* head : {&from_, &to_, &value_}) head->randomise(parameters_, 0.05F, hidden2, random);
}

ActorCritic::ActorCritic(const BoardState& encoding, const Model& model, Backend& backend)
    : ActorCritic(encoding, hidden_sizes(model), backend) {
    model.expect(encoding.game, encoding.name());
    model.fill(parameters_);
}

std::array<std::size_t, 2> ActorCritic::hidden_sizes(const Model& model) {
    if (model.architecture != architecture)
        fail("the model's architecture is {}, not {}", quote(model.architecture), architecture);
    const std::array sizes{model.file.at("hidden1.bias").shape.size(), model.file.at("hidden2.bias").shape.size()};
    for (const std::size_t size : sizes) {
        if (size < 1 || size > max_hidden)
            fail("the model has a layer of {} units; from 1 to {} can be read", size, max_hidden);
    }
    return sizes;
}

Model ActorCritic::model(const Parameters& parameters) const {
    Model model{std::string(encoding_.game), std::string(encoding_.name()), std::string(architecture), "policy"};
    model.add(parameters);
    return model;
}

ActorCritic::Heads ActorCritic::heads(GradGraph& graph, const SparseBatch& boards) const {
    const Var first = dense(sparse_input(graph, boards, encoding_.inputs), hidden1_, Activation::relu);
    const Var second = dense(first, hidden2_, Activation::relu);
    return {dense(second, from_), dense(second, to_), dense(second, value_, Activation::tanh)};
}

PolicyOutput ActorCritic::forward(GradGraph& graph, const PolicyBatch& batch, float temperature) const {
    const auto [from, to, value] = heads(graph, batch.boards);
    const Var from_scores = gather(from, batch.from);
    const Var scores = from_scores + gather(to, batch.to);
    const Var tempered = combine(1 / temperature, scores, 1, graph.constant(batch.log_shares, scores.shape));
    return {log_softmax(tempered, batch.offsets),
            reshape(value, {batch.size()}) * graph.constant(batch.signs, {batch.size()})};
}

}  // namespace chessrl
