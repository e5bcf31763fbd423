// Steps many games at once, as an algorithm of your own would. Here the policy is random.

#include <chessrl/learn/vector_env.hpp>

int main() try {
    using namespace chessrl;
    VectorEnv<Draughts> env(64, {.seed = 1, .ply_cap = 100});
    Random random(1);
    std::vector<std::uint32_t> choices(env.size());
    std::vector<float> observations(env.size() * env.encoding().inputs);
    int wins = 0;
    int cut = 0;
    for (int step = 0; step < 1000; ++step) {
        env.dense_observations(observations);  // or the sparse env.observations(), for a network to score
        for (std::size_t i = 0; i < env.size(); ++i)
            choices[i] = static_cast<std::uint32_t>(random.below(env.legal_moves(i).size()));
        env.step(choices);
        wins += static_cast<int>(std::ranges::count(env.rewards(), 1));
        cut += static_cast<int>(std::ranges::count(env.truncated(), 1));
    }
    fmt::print("{} games were won, and {} were cut at the cap\n", wins, cut);
    return wins > 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
