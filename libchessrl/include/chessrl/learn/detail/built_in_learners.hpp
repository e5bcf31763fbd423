#pragma once

#include <chessrl/learn/a2c/detail/a2c_learner.hpp>
#include <chessrl/learn/alphazero/detail/alphazero_learner.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/nnue/detail/nnue_learner.hpp>
#include <chessrl/learn/online_td/detail/online_td_learner.hpp>
#include <chessrl/learn/programmed/detail/programmed_learner.hpp>
#include <chessrl/learn/supervised/detail/supervised_learner.hpp>
#include <chessrl/learn/td/detail/td_learner.hpp>

namespace chessrl {

/// The catalog's entries for the library's own learners, in one game. The first is the default learner.
template <Game G>
std::vector<LearnerEntry> built_in_learners() {
    using detail::learner_entry;
    std::vector<LearnerEntry> learners{
        learner_entry<TdLearner<G>, TdSettings>({"td", "self-play with search, and TD(lambda) on the search's scores"},
                                                G::name),
        learner_entry<AlphaZeroLearner<G>, AlphaZeroSettings>(
            {"alphazero", "self-play with Monte Carlo tree search, for a policy and a value"}, G::name),
        learner_entry<A2cLearner<G>, A2cSettings>({"a2c", "actor-critic with generalised advantages, and no search"},
                                                  G::name),
        learner_entry<OnlineTdLearner<G>, OnlineTdSettings>(
            {"online-td", "a selective search that trains its network at every node", "selective"}, G::name),
        learner_entry<SupervisedLearner<G>, SupervisedSettings>(
            {"supervised", "the moves and results of the games in --data"}, G::name),
        learner_entry<NnueLearnerOf<G>, NnueSettings>(
            {.name = "nnue",
             .summary = "an engine's network, from the scored positions in --data or from a --teacher",
             .takes_teacher = true},
            G::name),
    };
    if constexpr (requires(BoardCircuit& circuit) { program(G{}, circuit, ""); }) {
        learners.insert(learners.end() - 1,
                        learner_entry<ProgrammedLearner<G>, ProgrammedSettings>(
                            {.name = "programmed",
                             .summary = "weights written from the board's geometry, with no training",
                             .has_steps = false},
                            G::name));
    }
    return learners;
}

}  // namespace chessrl
