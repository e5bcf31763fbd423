// Trains a chess player from random weights into a new folder under runs/, and measures it.
// Usage: example_02_train [MINUTES]

#include <chessrl/chessrl.hpp>

int main(int argc, char** argv) try {
    using namespace chessrl;
    TdLearner<Chess> learner({.hidden = 32, .seed = 7});
    const TrainResult run = train(learner, {.minutes = argc > 1 ? std::stod(argv[1]) : 1});
    const MatchResult result = match<Chess>(AlphaBetaPlayer(learner.model()), MaterialPlayer{}, {.pairs = 20});
    fmt::print("{} against material: {}\n", run.model.string(), result);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
