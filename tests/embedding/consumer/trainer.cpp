#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/train.hpp>

int main() {
    const auto learner = chessrl::make_learner({{"games_per_step", "2"}});
    const auto run = chessrl::train(*learner, {.steps = 2, .cluster = chessrl::launched_cluster()});
    fmt::print("{} games\n", run.progress.games);
}
